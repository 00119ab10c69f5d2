#!/usr/bin/env bats

load helper

types() {
    "$ADIT_BUILD/tests/craft" | adit-print "$@"
}

biclusters() {
    printf 'g,a,b,c\nflat,1,1,1\nX,9,8,1\nY,1,2,9\nX,7,9,2\nZ,8,8,0\n' | binarize --drop-flat | bibit-gen
}

@test "tsv escapes text and lists" {
    types | tr '\t' '|' | gives 'int|float|string|nominal|set|sparse|dense' \
        '42|0.1|naïve "x"\ty|high|a,b\,c|b\,c:2.5,d\:e:-1|1,NA,0.3333333333333333' \
        '||||||' '-9223372036854775808|-1e+300||low||a:7|4,5,6'
}

@test "jsonl has arrays, objects and nulls" {
    types -f jsonl -c set,sparse,dense --index | gives \
        '{"set":[1,2],"sparse":{"2":2.5,"3":-1},"dense":[1,null,0.3333333333333333]}' \
        '{"set":null,"sparse":null,"dense":null}' '{"set":[],"sparse":{"1":7},"dense":[4,5,6]}'
    printf 'a,a,a.2\n1,Inf,"\001\\"\n' | json | gives '{"a":1,"a.2":null,"a.2.2":"\u0001\\"}'
}

@test "csv keeps text from becoming a formula" {
    printf 'name,=n\n=1+1,-2\n"@a,b",3\n' | adit-print -f csv | gives "name,'=n" "'=1+1,-2" "\"'@a,b\",3"
    printf 'gene,strand\nA,-\n' | csv | gives A,-
}

@test "csv quotes a cell wherever its comma stands" {
    awk 'BEGIN { print "text"; for (n = 0; n < 34; n++) for (k = 0; k <= n; k++) {
        cell = sprintf("\"%*s,%*s\"", k, "", n - k, ""); gsub(/ /, "a", cell); print cell } }' > in.csv
    adit-print --format csv --header in.csv | same - in.csv
}

@test "text is a paragraph a record" {
    types -f text -c int,set | head -n 5 | gives 'int: 42' 'set: a, b,c' '' 'int:' 'set:'
}

@test "indices refer to the original file" {
    biclusters | adit-print --index -c rows,cols --no-header | gives $'2,4,5\t1,2'
    biclusters | adit-print -f gmsr | gives '2,4,5;1,2'
}

@test "gmt lists each gene once" {
    biclusters | adit-print -f gmt | gives $'bicluster_2\ta,b\tX\tZ'
    fails 1 'needs biclusters' adit-print -f gmt <(seq 3)
}

@test "columns may repeat, and may be entries of a vector" {
    biclusters | adit-print -t matrix -c b,name,b -f csv | sed -n 1,2p | gives b,name,b 8,X,8
}

@test "an unknown column or table names the nearest" {
    biclusters > b.adit
    fails 2 "no column 'nrows'; the nearest is 'n_rows'" adit-print -c nrows b.adit
    fails 2 "no side table 'matrx'; the nearest is 'matrix'" adit-print -t matrx b.adit
    fails 2 "2 columns are called 'a'" adit-print -c a <(printf 'a,a\n1,2\n')
}

@test "text does not depend on threads" {
    same_at_any_thread_count 'adit-synth biclusters -n 20000 | msr-score | adit-print'
}
