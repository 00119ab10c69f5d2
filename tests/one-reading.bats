#!/usr/bin/env bats
# TOOL FILE gives what adit-import FILE | TOOL gives, for every tool that reads tables and every format.

load helper
load workbook

# The table that each format holds. It has a name NA, a code, a gap, and words for a document.
cells() {
    echo id,a,b,c,d,text,class
    seq 40 | awk '{
        printf "%s,%d,%g,%s,%d,%s and %s,%s\n", $1 == 3 ? "NA" : "g" $1, $1 % 7, $1 * $1 % 11 / 4,
            $1 == 5 ? "" : $1 % 5, $1 % 4, $1 % 2 ? "wheat" : "crude", $1 % 3 ? "price" : "harvest",
            $1 % 7 < 3 ? "low" : "high"
    }'
}

numbers_only() {
    cells | cut -d , -f 1-5 | tr , '\t'
}

write_workbook() {
    local rows=() id a b c d text class
    while IFS=, read -r id a b c d text class; do
        rows+=("$(texts "$id")$(numbers "$a" "$b" "$c")$(texts "$d" "$text" "$class")")
    done < <(cells | sed 1d)
    sheet "$(texts id a b c d text class)" "${rows[@]}"
}

write_files() {
    cells > in.csv
    cells | sed 's/,/;/g; s/\./,/g; s/$/\r/' | iconv -f UTF-8 -t UTF-16 | gzip > in.txt.gz
    cells | sed '1s/^id/city/; 2,$s/^g[0-9]\([0-9]\)/g\1/' > repeats.csv
    cells | sed '7s/,6,/,n.d.,/' > word.csv
    adit-print --format jsonl in.csv > in.jsonl
    write_workbook
    { printf '#1.2\n40\t3\n'; numbers_only; } > in.gct
    { printf '^DATASET = G\n!dataset_table_begin\n'; numbers_only; echo '!dataset_table_end'; } > in.soft
    { printf '!Series_title\tG\n!series_matrix_table_begin\n'; numbers_only; echo '!series_matrix_table_end'; } > in.series
    {
        printf '%s\n' '@relation r' '@attribute id string' '@attribute '{a,b,c,d}' numeric' \
            '@attribute text string' '@attribute class {low,high}' @data
        cells | sed 1d
    } > in.arff
    printf '%s\n' 'low, high.' 'id: ignore.' {a,b,c,d}': continuous.' 'text: ignore.' > in.names
    cells | sed '1d; s/,,/,?,/' > in.data
    { echo 40 4 80; seq 40 | awk '{ print 1 + $1 % 2, 1 + $1 % 3, 3 + $1 % 2, 2 }'; } > in.mat
    { echo '%%MatrixMarket matrix array integer general'; echo 40 4; seq 160 | awk '{ print $1 * $1 % 17 }'; } > in.mtx
    { printf '\x93NUMPY\1\0v\0%-117s\n' "{'descr': '|u1', 'fortran_order': False, 'shape': (40, 4)}"; cells | sed -n 2,20p | tr -d '\n' | cut -c 1-159; } > in.npy
}

FILES=(in.csv in.txt.gz repeats.csv word.csv in.jsonl in.xlsx in.gct in.soft in.series in.arff in.data in.mat in.mtx in.npy)

# What a command gives, less the tools that it came through: its records, or its own text.
result_of() {
    "$@" > raw 2> /dev/null || { echo "status $?"; return; }
    if zstd -qt < raw 2> /dev/null; then
        adit-info raw | sed '/^provenance/,$d'
        json raw
    else
        sed '/^provenance/,$d' raw | grep -v adit-import
    fi
}

# agrees COUNT COMMAND...: for each file, both ways give one result. At least COUNT are no refusal.
agrees() {
    local results=0
    for file in "${FILES[@]}"; do
        echo "${*:2} $file"
        result_of "${@:2}" "$file" > direct
        adit-import -q "$file" | result_of "${@:2}" > piped
        same direct piped
        grep -q '^status' direct || results=$((results + 1))
    done
    echo "$results results"
    ((results >= $1))
}

@test "the tools that pass records on" {
    write_files
    agrees 12 adit-import
    agrees 12 adit-print --format jsonl
    agrees 12 adit-info
    agrees 12 adit-filter 'row > 1'
    agrees 11 topn --by b -n 5
    agrees 11 adit-plot --format svg
    agrees 10 adit-eval --truth b --predicted c --as numbers
}

@test "a given type is checked in columns and records that a tool does not use" {
    printf 'a,b,c\n1,x,2\n2,y,oops\n' > in.csv
    adit-print -q --format jsonl in.csv > in.jsonl
    local fault="'oops' in column 'c' is not a whole number"
    for file in in.csv in.jsonl; do
        fails 1 "$fault" adit-print --type c=int --columns a "$file"
        fails 1 "$fault" adit-filter --type c=int --columns b 'a == 1' "$file"
        fails 1 "$fault" itemize --type c=int --basket a --item b "$file"
    done
}

@test "the tools that take a matrix" {
    write_files
    agrees 4 binarize
    agrees 7 binarize --ignore text --ignore class
    agrees 4 bibit-grow --seeds 8 --transpose --min-rows 2
    agrees 4 moga-cluster -k 2 --fast
    agrees 7 moga-cluster -k 2 --fast --ignore c --ignore text --ignore class
    FILES=(bits.csv bits.jsonl bits.gct)
    printf 'id,a,b,c\nx,1,1,0\ny,1,1,1\nz,0,1,1\n' > bits.csv
    adit-print --format jsonl bits.csv > bits.jsonl
    { printf '#1.3\n3,3,0,0\n'; cat bits.csv; } > bits.gct
    agrees 3 bibit-gen --min-rows 2 --min-cols 2
}

@test "msr-score, for the matrix under biclusters in text" {
    write_files
    printf '1,2,4;1,2\n' > biclusters
    for file in in.gct in.soft in.series; do
        msr-score --matrix $file biclusters | json |
            same - <(adit-import $file | msr-score --matrix - biclusters | json)
    done
}

@test "adit-enrich, for the table of samples" {
    write_files
    printf 'id,g1,g2,g4\nx,1,1,0\ny,1,1,0\n' | bibit-gen -q > biclusters
    for file in in.csv in.txt.gz in.jsonl in.xlsx in.arff; do
        adit-enrich -q --samples $file biclusters | json |
            same - <(adit-import -q $file | adit-enrich -q --samples - biclusters | json)
    done
}

@test "the tools that take baskets and documents" {
    write_files
    agrees 11 itemize --wide
    agrees 8 itemize --basket class --item text
    agrees 2 itemize
    agrees 0 arm-bso
    agrees 0 adit-itemsets
    agrees 8 vectorize
}

@test "the tools that train and apply models" {
    write_files
    agrees 8 c45-train
    agrees 10 gria-fit --target b
    c45-train in.csv > tree
    gria-fit --target b --ignore d --ignore text --ignore class in.csv -q > formula
    agrees 7 adit-predict tree
    agrees 9 adit-predict formula
}

@test "no tool that reads tables is left out above" {
    for source in "$ROOT"/tools/*.c; do
        tool=$(basename "$source" .c)
        if "$tool" --help | grep -q -- --encoding; then
            grep -E "^ +(agrees [0-9]+ )?$tool\b" "$BATS_TEST_FILENAME"
        fi
    done
    for format in $(adit-import --list-options | awk '$1 == "--from" { $1 = $2 = $3 = $4 = ""; print }'); do
        [[ " table gct soft series-matrix arff cluto c45 jsonl xlsx " == *" $format "* ]]
    done
}

@test "each takes the reading options, and refuses them with a stream" {
    cells | sed '1s/.*/A title\n&/; s/,/:/g; s/::/:none:/; s/\./,/g; s/wheat/blé/' | iconv -f UTF-8 -t LATIN1 > odd
    options=(--separator : --skip 1 --na none --decimal ',' --encoding latin1 --type d=int --header --from table)
    adit-import "${options[@]}" odd > stream
    json stream | sed -n 5p | gives '{"id":"g5","a":5,"b":0.75,"c":null,"d":1,"text":"blé and price","class":"high"}'
    for command in 'adit-filter row>0' 'topn --by b' 'itemize --wide' vectorize c45-train 'gria-fit --target b' \
        'moga-cluster -k 2 --ignore c --ignore text --ignore class' 'binarize --ignore text --ignore class'; do
        read -ra words <<< "$command"
        "${words[@]}" -q "${options[@]}" odd | json | same - <("${words[@]}" -q stream | json)
        fails 2 '--decimal is for text' "${words[@]}" --decimal . stream
    done
    adit-print --no-header --skip 1 <(printf 'A title\nx,y\n1,2\n') | gives $'1\t2'
}
