#!/usr/bin/env bats
# Parquet in and out. tests/parquet/write.py wrote the files there.

load helper

setup() {
    [ -n "${ADIT_DUCKDB:-}" ] || skip "this build has no DuckDB; 'make duckdb' fetches it"
    set -o pipefail
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    cp "$ROOT"/tests/parquet/*.parquet .
}

# The types, roles and values of a table.
contents() {
    adit-import -q "$@" > contents.adit
    adit-info contents.adit | sed '/^provenance/,$d'
    json contents.adit
}

frame() {
    echo row,gene,a,b,c
    seq 0 11 | awk '{ printf "%d,g%d,%d,%.2f,%s\n", $1 + 1, $1, $1 % 4, $1 / 4, substr("xyz", $1 % 3 + 1, 1) }'
}

@test "numbers keep their values" {
    csv < numbers.parquet | gives \
        100,100,100,100,100,100,100,18446744073709551615,0.1,0.1,1.1,-1.2345678901234567e+19,7 \
        ,,,,,,,,1e-30,,,, -7,-7,-7,7,7,7,7,1,16777216,-9,-3.33,0.1,-8
}

@test "dates and times keep their kinds" {
    adit-import times.parquet > stream
    adit-info stream | awk '$2 == "data" { print $1 }' | gives date timestamp utc time time
    csv < stream | gives \
        2024-01-31,2024-01-31T01:02:03.456789,2023-11-14T22:13:20.123Z,01:02:03.000005,00:00:01.500 ,,,, \
        1900-02-01,1969-12-31T23:59:59,1970-01-01T00:00:00Z,00:00:00,00:00:00
}

@test "durations are times, and pandas' midnights and periods are dates" {
    warns "the periods in column 'h' are read as a count since 1970" csv < calendar.parquet
    gives 2024-05-15,2024-05-15T00:01:30,00:01:30,2024-05-15,2024-05-13,2024-05-01,2024-04-01,2024,476592 ,,,,,,,, \
        1969-12-01,1969-11-29T12:00:00,-36:00:00,1969-12-01,1969-12-01,1969-12-01,1969-10-01,1969,-744 < out
    csv < spans.parquet | gives 2024-05-15T00:00:00,00:00:01.500,00:00:00.001500,00:00:00.000002
}

@test "the folders of a partitioned table give its column back" {
    for folder in year=2023/town=it\'s%20%C3%A9 year=2024/town=__HIVE_DEFAULT_PARTITION__ n=1 n=2; do
        mkdir -p "run=1/$folder"
        printf 'n\n7\n' | adit-import -o "run=1/$folder/a=0.parquet"
    done
    adit-import run=1/year=*/*/* | json | gives '{"n":7,"year":2023,"town":"it'\''s é"}' '{"n":7,"year":2024,"town":null}'
    adit-import run=1/n=*/* | json | gives '{"n":7}' '{"n":7}'
    adit-import run=1/year=*/*/* run=1/n=1/* | json | gives '{"n":7}' '{"n":7}' '{"n":7}'
}

@test "text is read as a table's cells are, and names that differ in case stay as they are" {
    json --decimal , texts.parquet | gives \
        '{"word":"é","flag":"true","raw":"ab","uuid":"80000000-0000-0000-0000-000000000005","X":"007","x":1.5}' \
        '{"word":"NA","flag":"false","raw":"\\xff00","uuid":null,"X":"12","x":2.25}' \
        '{"word":null,"flag":null,"raw":null,"uuid":"00000000-0000-0000-0000-000000000000","X":"3","x":null}'
}

@test "structs give columns, and lists and maps give sets, vectors or JSON" {
    warns "nested.parquet:1: arrays in column 'bought' and 1 more are kept as JSON text" json nested.parquet
    grep -F "nested.parquet:1: column 'tags' is a set" err | grep -F "use --type 'tags=string'"
    gives \
        '{"user.age":7,"user.home.town":"Å","tags":["a","b"],"v":[1.5,null],"pair":[1,2],"bought":"[2]","notes":"[{\"k\":\"\\\"x\",\"ok\":true,\"at\":\"2024-01-02\"}]","counts":{"a":2,"b":1}}' \
        '{"user.age":null,"user.home.town":null,"tags":[],"v":null,"pair":[3,4],"bought":"[1,2]","notes":null,"counts":null}' \
        '{"user.age":null,"user.home.town":null,"tags":null,"v":[3,-9],"pair":[5,6],"bought":null,"notes":"[]","counts":{}}' < out
    json -q --type user=string --type tags=string --na -9 -c user,tags,v.2 nested.parquet | sed 2d | gives \
        '{"user":"{\"age\":7,\"home\":{\"town\":\"Å\"}}","tags":"[\"b\",\"a\",\"b\"]","v.2":null}' \
        '{"user":"{\"age\":null,\"home\":null}","tags":null,"v.2":null}'
}

@test "a list of numbers is a basket for the tool that wants baskets" {
    printf '%s\n' '{"items":[3,1]}' '{"items":[1,2]}' | adit-import -o baskets.parquet
    itemize baskets.parquet | csv items | gives '"1,3"' '"1,2"'
}

@test "a table is the same as from CSV, and pandas' index comes first" {
    frame | contents > out
    contents polars.parquet | same - out
    grep -E 'int +identifier +row' out
    contents range.parquet | same - out
    frame | awk -F , -v OFS=, '{ print $2, $1, $3, $4, $5 }' | contents > out
    contents named.parquet | same - out
    { frame | sed -n '1s/^/,/p'; printf '%s\n' 3,4,g3,3,0.75,x 0,1,g0,0,0,x 7,8,g7,3,1.75,y; } | contents > out
    contents unnamed.parquet | same - out
}

@test "the reading options work as for CSV, or are refused" {
    options=(--type c=nominal --type a=string --type row=float --na 0.5 --na y --na 2)
    frame | sed 's/\.00,/,/; s/\.50,/.5,/' | contents "${options[@]}" | grep '^{' > out
    contents "${options[@]}" polars.parquet | grep '^{' | same - out
    fails 1 "polars.parquet:2: '0.25' in column 'b' is not a whole number" adit-import --type b=int polars.parquet -o x
    fails 2 "no column 'bb'; the nearest is 'b'" adit-import --type bb=int polars.parquet
    fails 2 'a Parquet file takes no --skip' adit-import --skip 1 polars.parquet
    fails 2 'a Parquet file takes no --layer' adit-import --layer X polars.parquet
}

@test "several files are one table, from pipes and packed too" {
    printf 'text,n\nwheat price,1\n' | adit-import -o 1.parquet
    printf 'text,n\ncrude oil,2.5\n' | adit-import -o 2.parquet
    gzip -k 1.parquet
    adit-import 1.parquet - 1.parquet.gz < <(cat 2.parquet) | csv | gives 'wheat price,1' 'crude oil,2.5' 'wheat price,1'
    vectorize -q 1.parquet 2.parquet | adit-info --count | gives 2
    fails 1 "times.parquet: its columns differ from those of 1.parquet, from 'day' on" adit-import 1.parquet times.parquet
    fails 1 'which cannot follow a Parquet file' adit-import 1.parquet <(frame)
}

@test "a file's name is only a name, and nothing else is written" {
    mkdir -p home a=9/s3:
    for name in "a=9/it's [*].parquet" 'a=9/s3://x.parquet'; do
        frame | HOME=$PWD/home TMPDIR=$PWD/home adit-import -o "$name"
        HOME=$PWD/home TMPDIR=$PWD/home adit-print -c a "$name" | sed -n 3p | gives 1
    done
    find . -mindepth 1 ! -name '*.parquet' | sort | gives ./a=9 ./a=9/s3: ./home
}

@test "what is written reads back" {
    for name in numbers times nested; do
        adit-import -q $name.parquet | tee stream | adit-import -o again.parquet
        json -q again.parquet | same - <(json stream)
    done
    printf 'day,span\n2024-01-31,30:00:00\n,-00:00:01\n' > spans.csv
    adit-print --format parquet spans.csv | csv | same - <(csv < spans.csv)
    printf '%s\n' '{"s":["b","c"]}' '{"s":["a","c"]}' | adit-print --index -o index.parquet
    json index.parquet | gives '{"s":[2,3]}' '{"s":[1,3]}'
    printf 'a,A,a\n1,2,3\n' | warns "x.parquet: column 'A' is written as 'A.2'" adit-import -o x.parquet
    json x.parquet | gives '{"a":1,"A.2":2,"a.3":3}'
    frame | adit-filter -q 'a > 9' -o none.parquet
    adit-print --format csv none.parquet | gives row,gene,a,b,c
}

@test "a column of only true and false is written as booleans" {
    printf '%s\n' a,b,c ,TRUE,TRUE TRUE,no,TRUE | adit-import > few.adit
    printf '%s\n' a,b,c FALSE,FALSE,True | adit-import >> few.adit
    adit-import few.adit -o few.parquet
    csv < few.parquet | gives ,TRUE,TRUE true,no,TRUE false,FALSE,TRUE
    awk 'BEGIN { print "late,spoilt"; for (n = 0; n < 100000; n++) print ",True"; print "False,maybe" }' |
        adit-import -q -o many.parquet
    csv < many.parquet | sed -n '1p;$p' | gives ,True false,maybe
}

@test "many rows keep their order, in the same bytes at any thread count" {
    seq 150000 | awk 'BEGIN { print "n,m,word" } { print $1 "," $1 % 97 ",w" $1 % 13 }' | adit-import > long.adit
    adit-import -j 1 long.adit -o 1.parquet
    adit-import -j 3 long.adit -o 3.parquet
    same 1.parquet 3.parquet
    adit-import -j 3 1.parquet | tee out | same - <(adit-import -j 1 1.parquet)
    csv < out | same - <(csv < long.adit)
}

@test "a damaged file, a cut stream and a full disk give one error and no output" {
    head -c 900 polars.parquet > cut.parquet
    fails 1 'cut.parquet: this Parquet file is cut short, damaged' adit-print cut.parquet
    [ -z "$output" ]
    # shellcheck disable=SC2154 # `fails` sets it
    [[ $stderr != */dev/fd* ]]
    { head -c 5 numbers.parquet; printf '\377%.0s' {1..20}; tail -c +26 numbers.parquet; } > bad.parquet
    fails 1 'bad.parquet: this Parquet file is cut short, damaged' adit-print bad.parquet
    [ -z "$output" ]

    frame | adit-import | head -c -9 > cut.adit
    fails 1 'cut short' adit-import cut.adit -o new.parquet
    [ ! -e new.parquet ]
    ln -s /dev/full full.parquet
    fails 1 'full.parquet: cannot write: No space' adit-import times.parquet -o full.parquet
}
