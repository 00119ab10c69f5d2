#!/usr/bin/env bats
# tests/real holds the trees against Release 8's. These are small enough to work out by hand.

load helper

shape() {
    c45-train "$@" | csv attribute,branches,threshold,class,weight
}

summary() {
    adit-print --no-header --format csv --table summary --columns "$1"
}

# rows N LINE...: each line N times.
rows() {
    for line in "${@:2}"; do
        for _ in $(seq "$1"); do echo "$line"; done
    done
}

@test "a threshold is the greatest number of the whole file up to the midpoint" {
    { echo kind,x,y; rows 4 a,1,low a,9,high; rows 8 b,4,other b,6,other; } > in.csv
    shape in.csv | gives kind,2,,other,24 x,2,4,low,8 ,0,,low,4 ,0,,high,4 ,0,,other,16
    c45-train in.csv | csv node,parent,errors | gives 1,,8 2,1,4 3,2,0 4,2,0 5,1,0
}

@test "XOR is learnt, though no first test gains" {
    { echo a,b,y; rows 3 t,t,no t,f,yes f,t,yes f,f,no; } > in.csv
    c45-train in.csv | summary nodes,train_errors | gives 7,0
}

@test "a declared value that no case has is an empty leaf, and an unknown one is shared out" {
    printf 'no, yes.\nsky: sun, fog, rain.\n' > w.names
    { rows 6 sun,yes; rows 2 rain,no; echo '?,yes'; } > w.data
    printf 'fog,yes\nrain,yes\n?,yes\n' > w.test
    shape -f w --unpruned | gives sky,3,,yes,9 ,0,,yes,6.75 ,0,,yes,0 ,0,,no,2.25
    c45-train -f w -u --unpruned | summary train_errors,test_errors,train_rows,test_rows | gives 0,1,9,3
    c45-train w.data | csv | same - <(c45-train -f w | csv)
}

@test "pruning drops a test that the confidence does not bear out" {
    { echo x,y; rows 5 a,yes; rows 3 b,no; rows 2 b,yes; } > in.csv
    c45-train -c 1 in.csv | summary nodes,unpruned_nodes,train_errors | gives 1,3,3
    c45-train in.csv | summary nodes,train_errors | gives 3,2
    c45-train --unpruned in.csv | summary nodes,estimated_errors | gives 3,
    c45-train --unpruned -m 6 in.csv | summary nodes | gives 1
    warns 'is in percent' c45-train -c 0.25 in.csv
}

@test "the leaves of a pruned tree hold just the rows that reach them, after raising too" {
    adit-synth classes --rows 6000 --cols 6 -n 3 --noise 0.2 > in.adit
    c45-train in.adit > tree.adit
    adit-predict tree.adit in.adit | adit-filter 'class != predicted' | adit-info --count |
        gives "$(summary train_errors < tree.adit)"
    adit-filter 'branches == 0' tree.adit | csv weight | awk '{ sum += $1 } END { print sum }' | gives 6000

    # One unknown in a column of no use turns off the short cuts for complete data.
    csv < in.adit | awk 'NR == 1 { print "a,b,c,d,e,f,class,useless" } { print $0 "," (NR > 1 ? 1 : "") }' > gap.csv
    c45-train --target class gap.csv | csv branches,threshold,weight,estimate | same - <(csv branches,threshold,weight,estimate < tree.adit)
}

@test "subsets group values, and gain prefers many branches" {
    { echo x,y; rows 4 a,yes b,no c,yes d,no; } > in.csv
    c45-train -s in.csv | csv branches,class,values | gives 2,yes, '0,yes,"a,c"' '0,no,"b,d"'
    { echo many,two,y; rows 4 a,l,yes b,l,yes c,r,no d,r,no; rows 2 e,l,no; rows 20 f,r,no; } > in.csv
    c45-train --unpruned in.csv | csv attribute | sed -n 1p | gives many
    c45-train -g --unpruned in.csv | csv attribute | sed -n 1p | gives many
    { echo many,two,y; rows 4 a,l,yes b,l,yes c,r,no d,r,no; } > in.csv
    c45-train in.csv | csv attribute | sed -n 1p | gives two
    c45-train -g in.csv | csv attribute | sed -n 1p | gives many
}

@test "numbers that floats would merge are told apart, and -999 is a number" {
    for pair in '1700000001 1700000002' '1e-7 2e-7' '16777218 16777220' '-999 -998' '1e308 Inf' '-1e-310 0'; do
        { echo x,y; rows 3 "${pair% *},low" "${pair#* },high"; } > in.csv
        c45-train in.csv > tree.adit
        adit-predict tree.adit in.csv | csv y,predicted | uniq | gives low,low high,high
    done
}

@test "sparse vectors give the tree of the same numbers in a table" {
    adit-synth corpus --documents 300 -n 3 --words 150 --length 12 | vectorize -q --weight count > in.adit
    terms=$(adit-print --no-header --table terms --columns name in.adit | paste -sd,)
    c45-train --target label in.adit | csv > sparse
    adit-print --columns "$terms,label" in.adit | c45-train | csv | same - sparse
    [ "$(wc -l < sparse)" -gt 9 ]
    fails 2 'name one with --target' c45-train in.adit
    moga-cluster -k 3 in.adit | c45-train --target cluster | csv attribute | sort -u > tested
    run -1 grep -xE 'label|similarity|name' tested
}

@test "cross-validation is seeded, honest, and leaves the tree alone" {
    adit-synth classes --rows 1000 --cols 6 --noise 0.2 > in.adit
    c45-train --folds 5 in.adit > one
    c45-train --folds 5 --seed 2 in.adit > two
    csv < one | same - <(c45-train in.adit | csv)
    [ "$(summary cv_errors < one)" -ne "$(summary cv_errors < two)" ]
    [ "$(summary cv_errors < one)" -gt "$(summary train_errors < one)" ]

    # Stratified: each fold keeps two of the rare class to learn from.
    { echo x,y; rows 40 a,common; rows 4 b,rare; } > in.csv
    for seed in 1 2 3 4; do
        c45-train --folds 2 --seed $seed in.csv | summary cv_errors,folds | gives 0,2
    done
    fails 1 'cannot make 50 folds of 44 rows' c45-train --folds 50 in.csv
}

@test "--test matches the columns by name" {
    { echo code,y; rows 3 007,a x1,b x2,b; } > in.csv
    printf 'y,code\na,007\nb,007\n' > new.csv
    c45-train --test new.csv in.csv | summary test_errors,test_rows | gives 1,2
}

@test "windowing learns a clean concept, and follows its seed" {
    { echo a,b,y; rows 30 t,t,no t,f,yes f,t,yes f,f,no; } > in.csv
    for options in '-t 2' '-w 4 -i 2' '-w 1' '-w 9999'; do
        # shellcheck disable=SC2086 # several options
        c45-train $options in.csv | summary nodes,train_errors | gives 7,0
    done
    adit-synth classes --rows 500 > in.adit
    c45-train -t 1 in.adit | summary estimated_errors > first
    c45-train -t 1 --seed 2 in.adit | summary estimated_errors > second
    different first second
    c45-train -t 6 in.adit | summary estimated_errors | cat - first | sort -c -g
}

@test "one class, one row, no other column, a missing class and an identifier" {
    printf 'x,y\n1,a\n2,a\n3,a\n4,a\n' | shape --target y | gives ,0,,a,4
    printf 'x,y\n1,a\n' | shape --target y | gives ,0,,a,1
    warns 'no column but the class' c45-train <(printf 'y\na\nb\nb\nb\nb\n')
    warns 'left out 1 row with no class' c45-train <(printf 'x,y\n1,a\n2,\n3,b\n')
    summary train_rows < out | gives 2
    fails 1 'no row has a class' c45-train <(printf 'x,y\n1,\n2,\n')
    seq 40 | awk 'NR == 1 { print "id,serial,x,y" } { print $1 ",s" $1 "," $1 % 2 "," ($1 % 2 ? "odd" : "even") }' > in.csv
    c45-train in.csv | csv attribute | gives x '' ''
}

@test "10,000 categories" {
    seq 0 39999 | awk 'NR == 1 { print "n,x,y" } { print $1 % 7 ",v" $1 % 10000 "," ($1 % 10000 % 3 ? "a" : "b") }' > in.csv
    c45-train in.csv | summary nodes,train_errors | gives 10001,0
    fails 1 "'x' has 10000 values" c45-train -s in.csv
}

@test "a last column of prices is not taken for a class in silence" {
    seq 600 | awk 'BEGIN { print "size,price" } { print $1 % 7 "," $1 * 7 % 150 }' > in.csv
    warns "'price' has 150 values in 600 rows; check --target, or predict a quantity" c45-train in.csv
    c45-train --target price in.csv 2>&1 > /dev/null | gives
}

@test "a bad row, a bad column and wrong usage" {
    printf 'x,y\n1,a\n2,b,c\n' > in.csv
    fails 1 'in.csv:3:' c45-train in.csv
    { echo x,y; seq 30 | sed 's/$/,a/'; echo oops,b; } > in.csv
    fails 1 'in.csv:32' c45-train in.csv
    printf 'x,y\n1,0.5\n2,1.5\n' > in.csv
    fails 1 'holds measurements' c45-train in.csv
    fails 2 "the nearest is 'x'" c45-train --target xx in.csv
    fails 2 "the nearest is 'x'" c45-train --ignore xx in.csv
    fails 1 "several columns are called 'x'" c45-train <(printf 'x,x,y\n1,2,a\n')
    fails 2 'needs -f' c45-train -u in.csv
    fails 2 'names the input already' c45-train -f stem in.csv
    fails 2 'excludes --batch' c45-train -b -t 2 in.csv
    fails 1 'stem.data' c45-train -f stem
    fails 1 'stem.names' c45-train -f "$(echo a,b > stem.data && echo stem)"
    fails 2 'the test file too' c45-train --skip 2 --test stem.data stem.data
}

@test "the same bytes at any thread count" {
    adit-synth poker --rows 9000 > poker.adit
    adit-synth classes --rows 9000 --cols 5 | csv | awk -F, -v OFS=, 'NR % 7 == 0 { $(NR % 5 + 1) = "" } 1' > gaps.csv
    for options in poker.adit '-s poker.adit' '--folds 2 gaps.csv' '-t 1 -m 20 gaps.csv'; do
        same_at_any_thread_count "c45-train -q $options"
    done
}

@test "a very deep tree" {
    seq 0 14999 | awk 'NR == 1 { print "x,y" } { print $1 "," (int($1 / 25) % 2 ? "a" : "b") }' > in.csv
    c45-train in.csv > tree.adit
    summary nodes,train_errors < tree.adit | gives 1199,0
    adit-filter 'parent > 0' tree.adit | csv node,parent | awk -F, '{ print depth[$1] = depth[$2] + 1 }' | sort -n | tail -n 1 |
        gives 599
}

@test "stored models predict as they did" {
    printf 'sky,wind\nsun,9\nsun,10\ncloud,\nrain,1\n' > new.csv
    for model in tree subsets; do
        adit-predict "$ROOT/tests/streams/1.0-$model.adit" new.csv | csv predicted | gives yes no yes no
    done
}

@test "classes that are numbers match however the files spell them" {
    for pair in '0.0 1.0' '-1 +1' '01 02'; do
        { echo x,y; rows 3 "1,${pair% *}" "2,${pair#* }"; } > in.csv
        c45-train --test in.csv in.csv > tree.adit
        summary test_errors < tree.adit | gives 0
        adit-predict tree.adit in.csv | adit-eval --as classes --truth y | csv accuracy | gives 1
    done
}

@test "a category called NA is known to the model that was trained on it" {
    { printf '@relation r\n@attribute region {NA,EU}\n@attribute y {p,q}\n@data\n'; rows 3 NA,p EU,q EU,q; } > in.arff
    c45-train in.arff > tree.adit
    warns "1 missing value, taken as the model's category 'NA'" adit-predict tree.adit <(printf 'n,region\n1,NA\n')
    csv predicted < out | gives p
    { head -n 4 in.arff; echo NA,p; echo '?,q'; } | adit-predict tree.adit | csv predicted | gives p q
}

@test "new cases in C4.5's form are predicted" {
    printf 'no, yes.\nsky: sun, rain.\n' > w.names
    rows 3 sun,yes rain,no rain,no > w.data
    printf 'sun,?\nfog,?\n' > w.test
    warns "'sky'" adit-predict <(c45-train -f w) w.test
    csv sky,predicted < out | gives sun,yes fog,no
}

@test "a word does not hide the column of its name" {
    mkdir -p texts/a texts/b
    for n in 1 2 3; do
        echo 'label wheat corn' > texts/a/$n
        echo 'label crude barrel' > texts/b/$n
    done
    echo 'wheat corn' > texts/a/4
    vectorize -q texts > documents.adit
    warns "left out the entry 'label' of 'terms'" c45-train --target label documents.adit
    adit-predict out documents.adit | csv predicted | gives a a a a b b b
}

@test "faults in a test file are pointed out" {
    { echo x,y; rows 3 1,a 2,b; } > in.csv
    warns '1 test row of a class that training never saw' c45-train --test <(printf 'x,y\n1,A\n1,\n2,b\n') in.csv
    grep -F 'left 1 row with no class out of the test' err
    fails 1 'the test file: no row has a class' c45-train -q --test <(printf 'x,y\n1,\n') in.csv
    fails 2 "the test file: no column 'y'" c45-train --test <(printf 'x,z\n1,a\n') in.csv
    fails 1 'absent.csv: cannot open' c45-train --test absent.csv in.csv
    fails 2 'cannot both be standard input' c45-train --test -
}

@test "columns need names of their own" {
    fails 1 "several columns are called 'y'" c45-train <(printf 'y,x,y\n1,2,a\n')
}

@test "unknown values that would fill memory are refused" {
    without_sanitizers 'it limits memory'
    seq 0 59999 | awk 'NR == 1 { print "n,x,y" } { print $1 % 7 "," ($1 < 40000 ? "v" $1 % 10000 : "") "," ($1 % 10000 % 3 ? "a" : "b") }' > in.csv
    ulimit -v 1000000
    fails 1 "each unknown value of 'x'" c45-train -j 2 in.csv
}
