#!/usr/bin/env bats

load helper

matrix() {
    printf 'gene,a,b,c\nx,1,2,3\ny,11,12,13\nz,0,2,0\nflat,4,4,4\nz,NA,NA,7\n' > matrix.csv
}

scores() {
    printf '%b' "$1" | msr-score --matrix matrix.csv "${@:2}" | csv id,msr
}

@test "scores, by line number" {
    matrix
    scores '1,2;1,2,3\n\n4,3;2,1\n1;1,2\n' | gives 1,0 3,0.25 4,0
}

@test "missing cells are left out, and no cell is no score" {
    matrix
    scores '1,5;2,3\n5;1,2\n' > got
    printf '1,1.1666666666666667\n2,\n' > wanted
    near wanted got
    scores '1,5;2,3\n5;1,2\n' --delta 9 | cut -d, -f1 | gives 1
    scores '5;1,2\n1,5;2,3\n' --top 2 | cut -d, -f1 | gives 2 1
}

@test "rows that differ by a decimal constant score exactly 0, on either kernel" {
    printf '1000000.1,1000000.7,1000000.2\n0.3,0.9,0.4\n' > matrix.csv
    scores '1,2;1,2,3\n' --delta 0 | gives 1,0
    ADIT_SIMD=scalar scores '1,2;1,2,3\n' --delta 0 | gives 1,0
}

@test "a --delta that keeps nothing says what to try" {
    printf '1,2\n9,4\n' > matrix.csv
    echo '1,2;1,2' > found.txt
    warns 'no bicluster scores 1 or less; --top 10' msr-score -m matrix.csv -d 1 found.txt
    warns 'no bicluster scores 1 or less' msr-score -m matrix.csv -d 1 -n 5 found.txt
    msr-score -m matrix.csv -d 3 found.txt 2>&1 > out | gives
    msr-score -m matrix.csv -d 3 -n 5 found.txt 2>&1 > out | gives
}

@test "--normalize standardizes each row" {
    printf '1,3\n500,100\n7,7\n10,90\n' > matrix.csv
    scores '1,2;1,2\n1,3;1,2\n1,4;1,2\n' --normalize | gives 1,1 2,0.25 3,0
}

@test "BiBit's files go by name" {
    matrix
    header='NumOfRows;NumOfColumns;Rows;Columns\n'
    scores "${header}2;2;flat,x;a, c, \n" | gives 2,0.25
    for bad in "2;2;x,w;a,b|no row called 'w'" "2;2;x,z;a,b|'z' fits several rows" '3;2;x,y;a,b|not what it states'; do
        fails 1 "${bad#*|}" msr-score -m matrix.csv <(printf '%b' "$header${bad%|*}")
    done
}

@test "a faulty bicluster is named by its line" {
    matrix
    for bad in '1,6;1|row 6 is outside the matrix' '1;0|column 0 is outside' '1,1;2|row 1 is listed twice' \
        "1,x;2|'x' is not a row number" '1,2,3|expected rows and columns' ';2|the bicluster has no rows'; do
        printf '1;1\n%s\n' "${bad%|*}" > theirs
        fails 1 "theirs:2: ${bad#*|}" msr-score -m matrix.csv theirs
    done
}

@test "input that cannot be scored says why" {
    matrix
    fails 1 'need --matrix' msr-score matrix.csv
    fails 1 'needs biclusters' msr-score <(binarize -q matrix.csv)
    fails 1 "without their matrix's values" msr-score <(binarize -q matrix.csv | adit-filter -c bits 'row > 0' | bibit-gen)
    fails 2 'leave out --matrix' msr-score -m matrix.csv <(adit-synth biclusters)
}

@test "seeds and gMSR's lists score alike, after rows were dropped" {
    adit-synth matrix --rows 200 --cols 30 --width 8 -o matrix.csv
    binarize matrix.csv | adit-filter 'row % 3 > 0' | bibit-gen -r 3 > found.adit
    adit-print -f gmsr found.adit | msr-score -m matrix.csv | csv rows,msr | same - <(msr-score found.adit | csv rows,msr)
}

@test "pruning changes nothing" {
    for missing in 0 0.01; do
        adit-synth matrix --rows 600 --cols 40 --width 9 --missing $missing | binarize | bibit-gen > seeded
        adit-synth biclusters -n 30000 --height 9 --width 7 --missing $missing > listed
        for input in seeded listed; do
            for normalize in --quiet --normalize; do
                msr-score $normalize $input > all.adit
                topn -n 50 all.adit | csv > wanted
                msr-score $normalize --top 50 $input | csv | same - wanted
                delta=$(tail -n 1 wanted | sed 's/.*,//')
                msr-score $normalize --delta "$delta" $input | csv |
                    same - <(adit-filter "msr <= $delta" all.adit | csv)
            done
        done
    done
}

@test "threads change no byte, and kernels no more than rounding" {
    adit-synth biclusters -n 30000 > many.adit
    same_at_any_thread_count 'msr-score --top 99 many.adit'
    same_at_any_thread_count 'msr-score --normalize many.adit'
    csv id,msr < out1 > wanted
    ADIT_SIMD=scalar msr-score --normalize many.adit | csv id,msr > got
    near wanted got
}

@test "scoring again replaces the column" {
    adit-synth biclusters | msr-score | msr-score --normalize | adit-print | sed -n 1p |
        gives $'id\tn_rows\tn_cols\trows\tcols\tmsr'
}

@test "memory does not grow with the number of biclusters" {
    without_sanitizers "they need the address space"
    adit-synth biclusters -n 4000000 --height 3 --width 3 |
        (ulimit -v 200000; msr-score -j 1 --device cpu | topn -j 1 -n 100) | adit-info --count | gives 100
}
