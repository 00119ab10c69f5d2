#!/usr/bin/env bats

load helper

# random_bits ROWS COLS: noisy copies of a few rows, so that rows and patterns repeat.
random_bits() {
    awk -v rows="$1" -v cols="$2" 'BEGIN {
        srand(cols)
        for (k = 0; k < 4 * cols; k++) prototype[k] = rand() < 0.6
        for (i = 0; i < rows; i++) {
            base = int(rand() * 4) * cols
            for (j = 0; j < cols; j++)
                printf "%d%s", prototype[base + j] != (rand() < 1 / cols), j + 1 < cols ? "," : "\n"
        }
    }'
}

# brute_force MIN_ROWS MIN_COLS: BiBit as its paper states it.
brute_force() {
    awk -F, -v min_rows="$1" -v min_cols="$2" '
        { for (c = 1; c <= NF; c++) bit[NR, c] = $c }
        END {
            for (i = 1; i <= NR; i++) for (j = i + 1; j <= NR; j++) {
                width = height = 0; cols = rows = ""
                for (c = 1; c <= NF; c++) if (bit[i, c] && bit[j, c]) { col[++width] = c; cols = cols "," c }
                if (width < min_cols || seen[cols]++) continue
                for (r = 1; r <= NR; r++) {
                    for (k = 1; k <= width && bit[r, col[k]]; k++);
                    if (k > width) { height++; rows = rows "," r }
                }
                if (height >= min_rows)
                    print (i - 1) * NR + j - 1 "\t" height "\t" width "\t" substr(rows, 2) "\t" substr(cols, 2)
            }
        }'
}

@test "it gives what brute force gives, in that order, on either kernel" {
    for cols in 5 24 25 64 65 150; do
        random_bits 45 $cols > bits.csv
        for least in '2 2' "4 $((cols / 2))"; do
            read -r rows width <<< "$least"
            brute_force "$rows" "$width" < bits.csv > wanted
            [ -s wanted ]
            for simd in auto scalar; do
                ADIT_SIMD=$simd bibit-gen -q -r "$rows" -c "$width" bits.csv |
                    ADIT_SIMD=$simd adit-print --no-header | same wanted -
            done
        done
    done
}

@test "threads and kernels change no byte" {
    for cols in 20 40 100; do
        adit-synth matrix --rows 900 --cols $cols --width 9 | binarize > bits.adit
        same_at_any_thread_count 'bibit-gen bits.adit'
        ADIT_SIMD=scalar bibit-gen bits.adit | same - out1
    done
}

@test "the histogram counts each shape, and what each pair of minimums would give" {
    random_bits 60 12 > bits.csv
    bibit-gen -q --histogram bits.csv | csv > histogram
    bibit-gen -q bits.csv | csv n_rows,n_cols | sort -t, -k1,1n -k2,2n | uniq -c |
        awk '{ print $2 "," $1 }' | same - <(cut -d, -f1-3 histogram)
    awk 'NR % 9 == 0' histogram | while IFS=, read -r rows cols _ at_least; do
        bibit-gen -q -r "$rows" -c "$cols" bits.csv | adit-info --count | gives "$at_least"
    done
}

@test "any set column will do" {
    adit-synth biclusters --cols 6 --width 5 -n 4 | adit-filter -c id,cols 'id > 0' | bibit-gen |
        adit-filter 'n_cols >= 4 and rows has 1' | adit-info --count | grep -v '^0$'
}

@test "one row, or none, gives no bicluster" {
    echo 1,0,1 | bibit-gen | adit-info --count | gives 0
    echo 1,5,1 | binarize | adit-filter 'row > 1' | bibit-gen | msr-score | topn | adit-info --count | gives 0
    echo 1,0,1 | bibit-gen --histogram | adit-info --count | gives 0
}

@test "an empty result says what to try, unless it is a shard" {
    printf '%s\n' 1,1,0,0 0,1,1,0 0,0,1,1 > in.csv
    warns 'no two rows share 2 high columns; a lower --threshold' bibit-gen in.csv
    warns 'no bicluster has 3 rows and 1 column; --histogram' bibit-gen -r 3 -c 1 --histogram in.csv
    for options in '-c 1' '-c 1 --histogram' '--shard 1/2'; do
        # shellcheck disable=SC2086
        bibit-gen $options in.csv 2>&1 > out | gives
    done
}

@test "real values must be binarized first" {
    fails 1 'pass it through binarize' bibit-gen <(echo 1,2)
}

@test "--memory takes several passes, and changes no byte" {
    for cols in 14 30 100; do
        adit-synth matrix --rows 400 --cols $cols --width 9 | binarize | tee once.adit > bits.adit
        adit-filter 'row <= 50' once.adit >> bits.adit
        bibit-gen -v -r 3 --memory 256K bits.adit 2> log | same - <(bibit-gen -r 3 bits.adit)
        grep -E 'pass 2 of [0-9]+ took' log
    done
    grep -F 'memory may not stay under' log
    fails 2 'expected a size' bibit-gen --memory lots
}

@test "--memory counts the patterns before it resorts to passes" {
    random_bits 2000 40 > bits.csv
    bibit-gen -v --memory 8MB bits.csv 2> log | same - <(bibit-gen -q bits.csv)
    grep -E ': 1 pass$' log
}

@test "without --memory it keeps within the process's own limit" {
    without_sanitizers "they need the address space"
    adit-synth matrix --rows 9000 --cols 44 -n 0 | binarize > bits.adit
    (ulimit -v 250000; bibit-gen -j 16 --device cpu -r 40 bits.adit) | same - <(bibit-gen -r 40 bits.adit)
}
