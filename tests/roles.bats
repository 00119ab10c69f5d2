#!/usr/bin/env bats
# Which columns are identifiers, and what the miners make of them.

load helper

# rows COUNT HEADER CELLS: a table whose cells are awk expressions of the row number i, from 1.
rows() {
    awk -v OFS=, "BEGIN { print \"$2\"; for (i = 1; i <= $1; i++) print $3 }"
}

# The identifiers of the table on standard input.
identifiers() {
    adit-import -q | adit-info | awk '$2 == "identifier" { print $3 }'
}

@test "row numbers are identifiers in any column and under any heading" {
    for number in i 'i - 1' '31 - i' 'i + 5000' 'i ".0"'; do
        rows 30 a,Zeile,b "i % 3, $number, i % 4" | identifiers | gives Zeile
    done
    rows 90000 a,b,n 'i % 3, i * 7 % 1000 + 0.5, i' | identifiers | gives n
    rows 30 a,n,b 'i % 3, i, i % 4' | adit-import | json | identifiers | gives n
}

@test "shuffled row numbers are identifiers in the first column, or under a heading such as index" {
    rows 30 Zeile,a,index,b,c '7 * i % 31, i % 3, 11 * i % 30, 11 * i % 31, i % 4' | identifiers | gives Zeile index
    rows 30000 Zeile,a,b '7919 * i % 30000, i % 3, i % 4' | identifiers | gives Zeile
    for number in '7 * i % 41' '7 * i % 31 - 5' '(i < 15 ? 7 * i % 31 : "")'; do
        rows 30 x,a,b "$number, i % 3, i % 4" | identifiers | gives
    done
}

@test "the columns of ARFF, C4.5 and CLUTO files are judged by their values" {
    rows 40 t,a,key_no,y 'i, i % 3, 7 * i, (i > 20)' > in.csv
    sed 1d in.csv > in.data
    printf '0, 1.\nt: continuous.\na: continuous.\nkey_no: continuous.\n' > in.names
    printf '%s\n' '@relation r' '@attribute '{t,a,key_no,y}' numeric' @data | cat - in.data > in.arff
    echo 40 4 | cat - in.data | tr , ' ' > in.mat
    printf '%s\n' t a key_no y > in.mat.clabel
    for file in in.data in.arff in.mat; do
        identifiers_of() { adit-import "$@" | adit-info | awk '$2 == "identifier" && $3 != "name" { print $3 }'; }
        identifiers_of "$file" | gives t key_no
        identifiers_of --type t=float "$file" | gives key_no
        fails 1 "--ignore 't'" c45-train "$file"
        adit-import "$file" | csv t | same - <(seq 40)
    done
    fails 2 "declares 'a' as float" adit-import --type a=string in.data
}

@test "years, ages, series, short tables and amounts that all differ are data" {
    for number in 'i + 1990' 'i + 17' 'i + 1700000000' '2 * i' 'i * i + 18000'; do
        rows 30 x,a,b "$number, i % 3, i % 4" | identifiers | gives
    done
    rows 19 index,a,b '"2024-03-" (i + 10), i % 3, i % 4' | identifiers | gives
    rows 30 a,mass,b 'i % 3, i * i " kg", i % 4' | identifiers | gives
    rows 30 a,pay,b 'i % 3, "00" (i * i), i % 4' | identifiers | gives
    rows 30 t,y 'i, i % 4' | identifiers | gives
    rows 30 n,t,y 'i, i, i % 4' | identifiers | gives n
    rows 9 x,a,b 'i, i % 3, i % 4' | identifiers | gives
    rows 30 owns,income 'i % 2, i * i + 18000' | itemize --wide --bins 2 | csv items | sort -u | wc -l | gives 4
}

@test "words and ids that all differ are identifiers in any column, and those that repeat are data" {
    rows 30 a,ticket,Subject,order_no,notes 'i % 3, "T" i, i * i, 7 * i, "w" i % 29' | identifiers |
        gives ticket Subject order_no
    rows 30 id,name,a 'i % 29, "w" i % 29, i % 4' | identifiers | gives
}

@test "no miner learns from row numbers, and each says so" {
    rows 40 a,idx,b,y 'i % 2 + 1, i, i % 4 + 0.5, (i > 20)' > in.csv
    cut -d, -f 1,3,4 in.csv > clean.csv
    for miner in c45-train gria-fit; do
        warns 'left out 1 column of row numbers or identifiers: idx' "$miner" in.csv
        csv < out | same - <("$miner" -q clean.csv | csv)
    done
    for miner in 'binarize' 'itemize --wide' 'moga-cluster -k 2'; do
        # shellcheck disable=SC2086
        warns 'row numbers or identifiers: idx' $miner in.csv
    done
    binarize -q in.csv | csv values | same - <(binarize -q clean.csv | csv values)
}

@test "amounts that all differ are data under index, number and key" {
    rows 30 a,index,atomic_number,key,b 'i % 3, 100 + i * i, 7 * i, 3 * i, i % 4' | identifiers | gives
    rows 30 a,RowNumber,customer_key,index,b 'i % 3, 7 * i % 31, 7 * i, i, i % 4' | identifiers |
        gives RowNumber customer_key index
}

@test "a column that counts under an ordinary heading is refused" {
    rows 40 a,dose,y 'i % 3, i - 1, i % 4' > in.csv
    for miner in c45-train gria-fit 'itemize --wide' 'moga-cluster -k 2'; do
        # shellcheck disable=SC2086
        fails 1 "--ignore 'dose'; if it is data, read the table with --type 'dose=float'" $miner in.csv
        $miner -q --ignore dose in.csv > out
        $miner -q --type dose=float in.csv > out
    done
    for heading in n X; do
        rows 40 "$heading,a,y" 'i, i % 3, i % 4' > in.csv
        fails 1 "--ignore '$heading'" gria-fit in.csv
    done
    for heading in case index rownames 'Unnamed: 2' ''; do
        rows 40 "a,$heading,y" 'i % 3, i, i % 4' > in.csv
        warns 'left out 1 column of row numbers' c45-train in.csv
    done
}

@test "a last column that counts does not move the target" {
    rows 40 a,b,rank 'i % 3, i % 4, i' > in.csv
    fails 1 "'rank', counts the rows; name the column to predict with --target" gria-fit in.csv
    fails 1 --target c45-train in.csv
    gria-fit -q --target rank in.csv | adit-print -f text | grep 'rank ='
    rows 40 a,b,id 'i % 3, 2 * (i % 3), i' | gria-fit -q | adit-print -f text | grep 'b ='
}

@test "a miner spells out once how to keep text that looks like amounts" {
    for cell in '(i % 9 + 1) "G"' '"0" (i % 9 + 1)' '(i % 9 * 12) " months"' '(i == 9 ? "oops" : i % 7)' \
        '"\"" (i % 9 + 1) "," i % 7 "\""'; do
        rows 30 x,y "$cell, i % 2" > in.csv
        for miner in c45-train 'itemize --wide'; do
            { $miner in.csv > out || true; } 2>&1 | grep -o -- "--type 'x=string'" | gives "--type 'x=string'"
        done
    done
}

@test "a total is named by a whole word, which says whether it is a sum or a mean" {
    printf 'g,a,b,summer\nx,1,2,3\ny,7,1,8\n' | binarize -q | csv values | gives '"1,2,3"' '"7,1,8"'
    printf 'g,a,b,sum\nx,1,3,2\ny,7,1,4\n' | binarize -q | csv values | gives '"1,3,2"' '"7,1,4"'
    printf 'g,a,b,rowSums,mean_expr\nx,1,3,4,2\ny,7,1,8,4\n' | binarize -q | csv values | gives '"1,3"' '"7,1"'
}

@test "the summary rows of htseq-count get no cluster" {
    printf 'g,a,b\nw,9,1\nx,8,1\ny,1,9\nz,1,8\n__no_feature,900,800\n' > in.csv
    warns '1 row of reads that belong to no gene got no cluster' moga-cluster -k 2 in.csv
    csv g,cluster < out | tail -n 1 | gives __no_feature,
}

@test "--type makes a time index an input" {
    rows 40 t,a,y 'i, i % 3, 2 * i + 5 * (i % 3)' > in.csv
    gria-fit --type t=float in.csv | csv term,coefficient | grep -v '^1,' | sort | near - <(printf 'a,5\nt,2\n')
    sed 1s/t/seq/ in.csv > seq.csv
    fails 2 "--type 'seq=float'" gria-fit -q --force seq seq.csv
}

@test "numeric ids that repeat are categories" {
    rows 60 store_id,price,y 'i % 3 + 1, i % 7, i % 7 + (i % 3 == 1 ? 50 : 0)' > in.csv
    printf 'store_id,price\n1,2\n2,2\n3,2\n' > new.csv
    gria-fit in.csv | adit-predict - new.csv | csv predicted | near - <(printf '%s\n' 2 52 2)
    rows 60 store_id,y 'i % 3 + 1, (i % 3 == 1 ? "a" : "b")' | c45-train | adit-print -f text | grep -F 'store_id = 2'
    itemize --wide --bins 2 in.csv | csv items | grep -o 'store_id=[0-9.]*' | sort -u | gives store_id={1,2,3}
}

@test "repeated gene names and numbers still label a matrix" {
    printf 'gene,a,b\nNA,1,2\nNA,4,3\nx,1,1\n' | binarize | csv name,bits | gives NA,b NA,a x,
    printf 'Hugo_Symbol,a,b\nNA,1,2\nA1BG,4,3\nA1BG,1,1\n' | binarize | csv name | gives NA A1BG A1BG
    printf 'Entrez,a,b\n7157,1,2\n7157,4,3\n' | binarize | csv name,bits | gives 7157,b 7157,a
    rows 12 symbol,probe_id,a,b '"s", i * i, 1, 2' | binarize | csv name,values | uniq | gives 's,"1,2"'
}

@test "a constant column is not the default target" {
    rows 20 x,y,checked 'i % 5, 2 * (i % 5), 1' > in.csv
    fails 1 "'checked', has the same value in every row" c45-train in.csv
    fails 1 --target gria-fit in.csv
}

@test "a miner names a likely sentinel" {
    rows 30 a,b,y 'i % 5, (i == 7 ? -9999 : i % 7 + 0.5), i % 2' > in.csv
    for miner in c45-train gria-fit binarize moga-cluster; do
        warns "may mark missing values: -9999 in 'b'; if it does, say so with --na" "$miner" in.csv
    done
    c45-train --model small --na -9999 in.csv 2>&1 > out | gives
    rows 30 price,y '(i == 7 ? 999 : i * 30), i % 2' | c45-train --model small 2>&1 > out | gives
    rows 30 score,y '(i == 7 ? 99 : i % 5), i % 2' > in.csv
    warns "99 in 'score'" c45-train in.csv
}

@test "a miner names values that differ only in case" {
    rows 30 town,y '(i == 7 ? "ÖREBRO" : i % 2 ? "Örebro" : "Lund"), i % 2' > in.csv
    for miner in c45-train gria-fit 'itemize --wide'; do
        # shellcheck disable=SC2086
        warns "differ only in case: 'Örebro' and 'ÖREBRO' in 'town'" $miner in.csv
    done
}

@test "a word does not hide the label of its documents" {
    printf 'label,text\n' > in.csv
    printf 'a,label apple\nb,engine oil\n%.0s' 1 2 3 4 >> in.csv
    vectorize in.csv | c45-train -q --target label | adit-print --table summary -c train_errors --no-header | gives 0
}
