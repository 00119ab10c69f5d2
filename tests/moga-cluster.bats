#!/usr/bin/env bats

load helper

corpus() {
    adit-synth corpus --documents "${1:-300}" -n "${2:-4}" | vectorize > in.adit
}

table() {
    adit-print --no-header --format csv --table "$@"
}

# scores_at_least F: the clusters on standard input agree so well with their labels.
scores_at_least() {
    adit-eval --as clusters | csv f_measure | awk -v least="$1" '{ print } END { exit !(NR == 1 && $1 >= least) }'
}

directions() {
    printf '%s\n' name,x,y,z a,3,0,0 b,0,0,2 c,0,5,0 d,0,0,9 e,0,0,1 f,4,0,0 > in.csv
}

@test "records keep their columns and order, and clusters are numbered by size" {
    directions
    moga-cluster -k 3 --no-standardize in.csv > out
    adit-print --format csv out | gives name,x,y,z,cluster,similarity a,3,0,0,2,1 b,0,0,2,1,1 c,0,5,0,3,1 \
        d,0,0,9,1,1 e,0,0,1,1,1 f,4,0,0,2,1
    table clusters out | gives '1,3,1,z,"b, d, e",' '2,2,1,x,"a, f",' 3,1,1,y,c,
}

@test "the reported indices and similarities are those of the unrounded vectors" {
    printf '%s\n' 3,4,0,0 4,3,0,0 0,0,5,12 0,0,12,5 | moga-cluster -k 2 --no-standardize > out
    awk 'BEGIN {
        a = sqrt(2) * 7 / 5; b = sqrt(2) * 17 / 13
        printf "%.17g,%.17g\n", (a + b - sqrt(a * a + b * b)) / ((4 - a - b) / 2), 2 - (a + b) / 2 > "indices"
        printf "%.17g\n%.17g\n%.17g\n%.17g\n", a / 2, a / 2, b / 2, b / 2 > "cosines"
    }'
    table front --columns ch,db out > got
    near indices got
    csv similarity < out > got
    near cosines got
}

@test "every method finds planted topics" {
    corpus
    for method in --seed=2 --fast --algorithm=spea2 --algorithm=ga '--algorithm=ga --objective=db'; do
        # shellcheck disable=SC2086 # several options
        moga-cluster -k 4 $method in.adit | scores_at_least 0.9
    done
    corpus 60 3
    for algorithm in nsga2 spea2 ga; do
        moga-cluster -k 3 --paper --algorithm $algorithm --population 100 in.adit | scores_at_least 0.6
    done
}

@test "the paper's method improves with its generations" {
    corpus 100
    for generations in 0 5 50; do
        moga-cluster -k 4 --paper --population 30 --generations $generations in.adit | table range --columns ch
    done > indices
    sort -c -g -u indices
}

@test "a range of K has its table, and the planted number is chosen" {
    corpus
    moga-cluster -k 2..7 in.adit > out
    table range --columns k,chosen out | gives 2,0 3,0 4,1 5,0 6,0 7,0
    moga-cluster -k 4 in.adit | csv cluster | same - <(csv cluster < out)
}

@test "the front is undominated, and --pick chooses among it" {
    corpus 100
    set -- -k 6 --paper --population 40 --generations 30 in.adit
    moga-cluster "$@" | table front --columns ch,db > indices
    [ "$(wc -l < indices)" -ge 2 ]
    cut -d, -f1 indices | sort -c -g -r
    cut -d, -f2 indices | sort -c -g -r
    for pick in ch:1 "db:$(wc -l < indices)" 2:2; do
        moga-cluster --pick "${pick%:*}" "$@" | table front --columns solution,chosen | grep ',1$' | gives "${pick#*:},1"
    done
    moga-cluster --pick modularity "$@" | table front --columns modularity,chosen | sort -g | tail -n 1 | grep ',1$'
    fails 2 'the front has only' moga-cluster --pick 999 "$@"
}

@test "neither labels nor the order of the input reach the clustering" {
    corpus 200 8
    moga-cluster -k 3 in.adit | csv name,similarity | sort > wanted
    adit-filter --columns name,terms 'row > 0' in.adit | moga-cluster -k 3 | csv name,similarity | sort | same - wanted
    cat <(adit-filter 'row > 77' in.adit) <(adit-filter 'row <= 77' in.adit) | moga-cluster -k 3 |
        csv name,similarity | sort | same - wanted
    printf '%s\n' x,y,label 1,0,900 1,0,0 0,1,900 0,1,0 > in.csv
    warns "left column 'label' out" moga-cluster -k 2 in.csv
    csv cluster < out | gives 1 1 2 2
}

@test "clustering again replaces the columns and the tables" {
    corpus 100
    moga-cluster -k 5 in.adit | moga-cluster -k 2 > out
    csv < out | same - <(moga-cluster -k 2 in.adit | csv)
    table clusters --columns cluster out | gives 1 2
}

@test "measurements are compared by distance, and described by their high and low columns" {
    awk 'BEGIN { print "kind,mm,kg"; for (i = 0; i < 60; i++) print "k" i % 3 "," 1000 * (i % 3 + 1) + i "," i % 3 + 1 + i % 7 / 50 }' > in.csv
    moga-cluster in.csv 2> err > out
    gives < err
    csv kind,cluster < out | sort -u | gives k0,1 k1,2 k2,3
    adit-print --no-header -t clusters -c words out | sed 's/mm\|kg/x/g' | gives '-x, -x' '' 'x, x'
    script -qec 'moga-cluster in.csv' /dev/null < /dev/null | tr -s '\r\n' ' ' | grep -F 'columns were standardized'
    fails 2 'choose one of' moga-cluster --standardize --no-standardize in.csv
    seq 100 711 | awk '{ printf "%d%s", $1 * 7 % 19 + 100, NR % 51 ? "," : "\n" }' > wide.csv
    warns 'use --standardize' moga-cluster -k 2 wide.csv
    moga-cluster -k 2 --standardize wide.csv | table method --columns vectors | gives standardized
    binarize -q in.csv | moga-cluster -k 3 --standardize | csv cluster | sed -n 1,4p | gives 1 2 3 1
    corpus 20 2
    fails 2 'not sparse ones' moga-cluster --standardize in.adit
}

@test "--ignore, and a column of numbers with a word in it" {
    printf '%s\n' x,y,age 1,0,90 2,0,1 0,1,90 0,2,old > in.csv
    fails 1 "'old'" moga-cluster -k 2 in.csv
    moga-cluster -k 2 --ignore age in.csv | csv age,cluster | gives 90,1 1,1 90,2 old,2
    fails 2 "the nearest is 'age'" moga-cluster -k 2 --ignore agee in.csv
}

@test "empty rows and rows with gaps keep their record, without a cluster" {
    printf '%s\n' x,y 1,0 0,0 2,0 NA,1 0,1 0,3 > in.csv
    warns '1 row of zeros got no cluster' moga-cluster -k 2 --no-standardize in.csv
    grep -F '1 record with missing numbers' err
    csv cluster,similarity < out | gives 1,1 , 1,1 , 2,1 2,1
}

@test "too few distinct documents" {
    directions
    fails 1 'cannot make 4 clusters of 3 distinct directions' moga-cluster -k 4 --no-standardize in.csv
    warns 'no more than 3 clusters' moga-cluster --no-standardize -k 2..12 in.csv
    table range --columns k out | gives 2 3
    fails 1 'of 1 distinct row' moga-cluster -q -k 2 <(head -n 2 in.csv)
    fails 1 'of 0 distinct rows' moga-cluster -k 2 <(adit-filter 'x > 9' in.csv)
    for method in --fast --paper; do
        moga-cluster -k 3 $method <(head -n 4 in.csv) | csv cluster | gives 1 2 3
    done
}

@test "huge and tiny numbers have directions too" {
    printf '%s\n' 1e300,0 1e-300,0 0,-1e300 0,-1e-300 | moga-cluster -k 2 --no-standardize |
        csv cluster,similarity | gives 1,1 1,1 2,1 2,1
}

@test "wrong usage, and text that is not vectors" {
    directions
    for k in 1 0 5..3 2.. x 1001; do
        fails 2 'from 2 to 1000' moga-cluster -k $k in.csv
    done
    fails 2 'expected modularity' moga-cluster --pick best in.csv
    fails 2 'excludes --paper' moga-cluster --fast --paper in.csv
    fails 2 'needs --algorithm ga' moga-cluster --objective db in.csv
    fails 1 'vectorize' moga-cluster <(adit-synth corpus --documents 9)
}

@test "the same bytes at any thread count, and without SIMD" {
    corpus 400 12
    for options in '-k 9' '-k 3 --algorithm spea2' '-k 3 --paper --population 20 --generations 9'; do
        same_at_any_thread_count "moga-cluster $options in.adit"
        # shellcheck disable=SC2086 # several options
        ADIT_SIMD=scalar moga-cluster $options in.adit | same - out1
    done
}

@test "a terminal shows what each cluster is about" {
    directions
    echo g,0,7,0 >> in.csv
    script -qec 'moga-cluster -k 2..3 --no-standardize in.csv' /dev/null < /dev/null | tr -d '\r' > screen
    grep -E '^ +3 .* chosen$' screen
    grep -A 2 -F 'cluster 1' screen | gives 'cluster 1: 3 rows, mean similarity 1.00' '  columns: z' '  central: b, d, e'
    printf '%s\n' tea tea oil | vectorize --lines > lines.adit
    script -qec 'moga-cluster -k 2 lines.adit' /dev/null < /dev/null | tr -d '\r' > screen
    head -n 2 screen | gives 'cluster 1: 2 documents, mean similarity 1.00' '  words:   tea'
    moga-cluster -k 2 --shard 1/1 lines.adit -o shard.adit
    script -qec 'adit-merge shard.adit' /dev/null < /dev/null | tr -d '\r' | same - screen
    script -qec 'adit-filter -c name "cluster == 2" shard.adit' /dev/null < /dev/null | tr -d '\r' | gives name 3
}

@test "a few documents get a few clusters, and none of one if that can be helped" {
    corpus 24 3
    moga-cluster in.adit 2> err | table range --columns k | gives 2 3 4
    gives < err
    printf '%s\n' 9,1,0 9,0,1 9,1,1 0,9,1 1,9,0 1,9,1 > in.csv
    moga-cluster in.csv | table range --columns k | gives 2
    moga-cluster -k 2..6 in.csv | table range --columns k,chosen | grep ',1$' | gives 2,1
}

@test "a solution that is picked by number stands for its K" {
    corpus 100
    set -- -k 5..6 --paper --population 40 --generations 30 in.adit
    moga-cluster "$@" | table front --columns solution > numbers
    [ "$(wc -l < numbers)" -gt 2 ]
    for number in $(< numbers); do
        moga-cluster --pick "$number" "$@" > out
        table range --columns k out | gives 5 6
        table range --columns solution,chosen out | grep ',1$' | gives "$number,1"
    done
}

@test "the order makes no difference among so many rows that halves of their hashes collide" {
    awk 'BEGIN { for (i = 0; i < 250000; i++) print 500 "," i % 500 + 1 "," int(i / 500) + 1 }' > in.csv
    set -- -q -k 9 --paper --population 1 --generations 0
    moga-cluster "$@" in.csv | csv similarity > wanted
    tac in.csv | moga-cluster "$@" | csv similarity | tac | same - wanted
}

@test "an earlier run's columns in a table are left out and replaced" {
    printf '%s\n' x,y,cluster,similarity 1,0,7,900 1,0,8,0 0,1,7,900 0,1,8,0 > in.csv
    warns "'similarity' out of the clustering, and the output replaces it" moga-cluster -k 2 in.csv
    grep -F "'cluster' out of the clustering, and the output replaces it" err
    csv < out | near - <(printf '%s\n' 1,0,1,1 1,0,1,1 0,1,2,1 0,1,2,1)
    moga-cluster -k 2 out 2>&1 > again | gives
}

@test "labels in the first column do not name the rows" {
    for labels in 'a a b b' 'a b c d'; do
        # shellcheck disable=SC2086 # four labels
        printf 'label,x,y\n%s,1,0\n%s,2,0\n%s,0,1\n%s,0,2\n' $labels | moga-cluster -k 2 |
            table clusters --columns central | gives '"1, 2"' '"3, 4"'
    done
}

@test "huge and tiny columns are standardized like any other" {
    for power in e0 e200 e-200; do
        printf "%s.0$power,5\n" 1 9 2 8 | moga-cluster -k 2 --standardize | csv cluster | gives 1 2 1 2
    done
}

@test "advice suits the input" {
    printf '%s\n' x,y 1,0 inf,1 0,1 > in.csv
    fails 1 'with --na' moga-cluster in.csv
    adit-import --na=inf in.csv | moga-cluster -q | csv y,cluster | gives 0,1 1, 1,2
    script -qec 'grep -v inf in.csv | moga-cluster' /dev/null < /dev/null | grep -F 'adit-print for every'
    mkdir d
    echo tea | tee d/a > d/b
    tar czf d.tgz d
    fails 1 'with vectorize' moga-cluster d
    fails 1 'with vectorize' moga-cluster d.tgz
    fails 1 'absent: cannot open' moga-cluster absent
    fails 1 'of 1 distinct document' moga-cluster <(vectorize d)
    warns '1 empty document got' moga-cluster <(printf 'tea\n\njam\n' | vectorize -ql)
}

@test "many rows are bred on a sample, and all of them then find their cluster" {
    awk 'BEGIN { print "x,y,label"; for (i = 0; i < 9000; i++) print i % 3 * 4 + rand() "," i % 3 % 2 * 4 + rand() ",c" i % 3 }' > in.csv
    moga-cluster -v -j 2 -k 3 in.csv > two 2> log
    grep -o '3 clusters of [0-9]* rows' log | gives '3 clusters of 4096 rows' '3 clusters of 9000 rows'
    adit-print --no-header -c label,cluster two | sort | uniq -c | awk '{ print $1 }' | gives 3000 3000 3000
    moga-cluster -j 1 -k 3 in.csv | same - two
}

@test "groups with gaps between them keep their number beside an evenly spread column" {
    awk 'BEGIN { print "size,day"; for (i = 0; i < 600; i++) printf "%f,20%02d-%02d-15\n", i % 2 * 6 + rand() + rand(), 10 + i / 60, i / 5 % 12 + 1 }' > in.csv
    moga-cluster in.csv | table clusters --columns size | gives 300 300
}
