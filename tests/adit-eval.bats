#!/usr/bin/env bats

load helper

# scores ROW...: of a table with these rows of label,cluster.
scores() {
    printf '%s\n' label,cluster "$@" | adit-eval --as clusters
}

@test "F, NMI and ARI agree with worked examples and with their definitions" {
    "$ADIT_BUILD/tests/unit/agreement"
}

@test "one record of scores, whatever the columns' types" {
    scores a,1 a,1 b,2 b,3 | adit-print -f csv > found
    printf '%s\n' f_measure,nmi,ari,records,classes,clusters,unclustered \
        0.83333333333,0.8,0.57142857143,4,2,3,0 > wanted
    near wanted found
    scores 1,x 1,x 2,y 2,z | adit-print -f csv | same - found
    scores 0.5,1.5 0.5,1.50 7,2 7,3 | adit-print -f csv | same - found
    printf 'p;t\n1;a\n1;a\n2;b\n3;b\n' | adit-import --type t=nominal |
        adit-eval --as clusters -t t -p p | adit-print -f csv | same - found
}

@test "records without a class are left out, and those without a cluster stay" {
    warns "left out 2 records with no value in 'label'" scores a,1 ,1 a,1 b,2 ,3
    csv < out | gives 1,1,1,3,2,2,0
    scores a,1 a,1 b, b, | csv | gives 0.5,1,1,4,2,1,2
    scores a, b, | csv | gives 0,0,0,2,2,0,2
}

@test "memory follows the pairs, not classes times clusters" {
    seq 100000 | awk 'BEGIN { print "label,cluster" } { print $1 "," (-$1) }' |
        adit-eval --as clusters | csv | gives 1,1,1,100000,100000,100000,0
}

@test "the scores keep the provenance, and none of the side tables" {
    adit-synth corpus --documents 50 | vectorize | adit-eval --as clusters -p label | adit-info > info
    grep -F 'vectorize' info
    grep -Fx 'kind: scores' info
    run -1 grep '^table' info
}

@test "what cannot be scored is refused" {
    printf 'label,clusters\na,1\n' > t.csv
    fails 2 'use --as clusters' adit-eval t.csv
    fails 2 'expected one of clusters' adit-eval --as ranks t.csv
    fails 2 "the nearest is 'clusters'" adit-eval --as clusters t.csv
    fails 2 'text or numbers are needed' adit-eval --as clusters -p terms <(echo tea | vectorize -l)
    fails 1 'no records' adit-eval --as clusters -p clusters <(adit-filter 'row > 1' t.csv)
    fails 1 'with --truth' scores ,1 ,2
    fails 1 'cut short' adit-eval --as clusters -p label <(adit-import t.csv | head -c -9)
}

@test "classes match by spelling, and no ratio is NaN" {
    printf '%s\n' label,predicted 10,10 10,x 9,9 9, | adit-eval --as classes > scores.adit
    csv accuracy,errors,records < scores.adit | gives 0.5,2,4
    adit-print -t classes -f csv -c class,count,predicted,precision,recall --no-header scores.adit |
        gives 9,2,1,1,0.5 10,2,1,1,0.5 x,0,1,0,0
    adit-print -t confusion -f csv --no-header scores.adit | gives 9,9,1 9,,1 10,10,1 10,x,1
    adit-print -f text scores.adit | grep -Fx '   0   1   1   0  (b) 10'
}

# numbers ROW...: the scores of a table with these rows of y,predicted.
numbers() {
    printf '%s\n' y,predicted "$@" | adit-eval --as numbers -t y
}

@test "numbers get RMSE, MAE and R2, and none is NaN" {
    numbers 1,1 2,2 3,3 4,4 5,9 | csv > found
    echo 1.788854382,0.8,-0.6,5,0 > wanted
    near wanted found
    numbers 0.1,0.1 0.1,0.1 0.1,0.1 | csv | gives 0,0,1,3,0
    numbers 7,6 7,8 | csv | gives 1,1,0,2,0
    numbers 1e+300,2e+300 -1e+300,-2e+300 | csv > found
    echo 1e300,1e300,0,2,0 > wanted
    near wanted found
    warns "left out 1 record with no value in 'predicted'" numbers 1,2 3, ,4 5,4
    csv < out | gives 1,1,0.75,2,1
    fails 1 'record 2 has an infinite value' numbers 1,2 3,Inf
    fails 1 'numbers are needed' numbers 1,a 2,b
}

@test "a large offset costs R2 no digits, over many batches" {
    seq 300000 | awk 'BEGIN { print "y,predicted" }
        { printf "%.0f,%.0f\n", 1e15 + $1, 1e15 + $1 + ($1 % 2 ? 50000 : -50000) }' > t.csv
    same_at_any_thread_count 'adit-eval --as numbers -t y t.csv'
    csv < out1 > found
    echo 50000,50000,0.66666666666,300000,0 > wanted
    near wanted found
}

@test "only adit-predict's own column tells how to score it" {
    printf '%s\n' x,label {1,2,3},a {7,8,9},b > t.csv
    c45-train t.csv | adit-predict - t.csv > predicted.adit
    adit-eval predicted.adit | same - <(adit-eval --as classes predicted.adit)
    fails 2 'use --as' adit-eval -p x predicted.adit
    fails 2 'use --as' adit-eval <(adit-print predicted.adit)
}

@test "the truth is the model's target, and a column named label only if that is absent" {
    printf '%s\n' x,label,sold {1,2,3},gold,no {7,8,9},gold,yes > t.csv
    c45-train t.csv > tree.adit
    adit-predict tree.adit t.csv | adit-eval | csv accuracy | gives 1
    printf '%s\n' x,label 1,no 9,no | adit-predict tree.adit | adit-eval | csv accuracy | gives 0.5
}
