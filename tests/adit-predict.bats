#!/usr/bin/env bats

load helper

# train HEADER ROW...: tree.adit, from five copies of each row.
train() {
    { echo "$1"; for _ in 1 2 3 4 5; do printf '%s\n' "${@:2}"; done; } > train.csv
    c45-train train.csv > tree.adit
}

# predict LINE...: with the shares that the leaves had.
predict() {
    printf '%s\n' "$@" > new.csv
    adit-predict --frequencies tree.adit new.csv
}

@test "columns are matched by name, and an unknown value takes every branch" {
    train x,y 1,low 2,low 3,low 8,high
    predict note,x a,3 b,3.5 c,? | csv | gives a,3,low,1 b,3.5,high,1 c,,low,0.75
    adit-predict -p --frequencies tree.adit new.csv | csv low,high | gives 1,0 0,1 0.75,0.25
    adit-predict tree.adit new.csv | adit-predict tree.adit | csv | same - <(adit-predict tree.adit new.csv | csv)
}

@test "categories that look like numbers match, and unseen ones are counted" {
    train code,y 007,a 1.50,b 3,c w,a x,a y,a z,a
    predict n,code 1,1.50 2,3 | csv code,predicted | gives 1.5,b 3,c
    predict n,code 1,7 2,3 | csv predicted | gives a c
    printf 'code\n3\n' | adit-import | adit-predict tree.adit | csv predicted | gives c
    warns "column 'code' has 2 values that the model never saw" predict n,code 1,7 2,007 3,9
    csv probability < out | awk '{ print ($1 < 1) }' | gives 1 0 1
}

@test "a number that two categories spell is refused, unless the spelling is known" {
    train version,y 1.1,a 1.10,b 2,c 02,d 2.0,e x,a y,a z,a u,a v,a w,a
    fails 1 "row 2: several of the model's values of 'version' spell the number 1.1" predict n,version 1,3 2,1.10
    adit-import --type version=string new.csv | adit-predict -q tree.adit | csv predicted | gives a b
    predict n,version 1,2 | csv predicted | gives c
    predict n,version 1,02 2,2.0 | csv predicted | gives d e
}

@test "numbers that were read as text are parsed, whatever the column's role" {
    train size,y 1,low 2,low 3,low 800,high
    for rows in 'n,size 1,002 2,900 3,' 'n,size 1,2 2,1E5 3,NA' 'size,n 02,1 0900,2 NA,3'; do
        # shellcheck disable=SC2086 # a word is a line
        predict $rows | csv predicted,probability | gives low,1 high,1 low,0.75
        adit-import new.csv | adit-predict tree.adit | csv | cmp - <(adit-predict tree.adit new.csv | csv)
    done
    fails 1 "row 2: 'big' in column 'size' is not a number" predict n,size 1,2 2,big 3,huge
}

@test "a term that the input lacks is 0" {
    printf '%s\n' label,text oil,crude{,,,,} tea,leaf{,,,,} | vectorize --text text --min-df 1 --max-df 1.0 |
        c45-train --target label > tree.adit
    printf 'apples\npears\n' | vectorize -l --min-df 1 > new.adit
    warns 'vocabulary lacks 1 term' adit-predict --frequencies tree.adit new.adit
    csv probability < out | gives 1 1
}

@test "input that does not suit the model is refused" {
    train size,y 1,low 8,high
    fails 2 "no column 'size'; the nearest is 'sizes'" predict n,sizes 1,2
    fails 1 "new.csv:3: 'big' in column 'size'" predict n,size 1,2 2,big
    fails 2 'cannot both be standard input' adit-predict - < tree.adit
}

@test "only a whole tree is a model" {
    train x,y 1,low 8,high
    fails 1 'name the model first' adit-predict train.csv tree.adit
    fails 1 'are no model' adit-predict <(adit-import train.csv) train.csv
    for kept in 'node < 3' 'node != 2' 'node > 9'; do
        fails 1 'nodes were dropped' adit-predict <(adit-filter "$kept" tree.adit) train.csv
    done
    fails 1 'one model at a time' adit-predict <(cat tree.adit tree.adit) train.csv
    fails 1 'columns were changed' adit-predict <(adit-filter 'node > 0' --columns node tree.adit) train.csv
}

@test "the errors are those that training reported, at any thread count" {
    adit-synth poker --rows 30000 > hands.adit
    c45-train hands.adit > tree.adit
    same_at_any_thread_count 'adit-predict tree.adit hands.adit'
    adit-eval --as classes -t class out1 | csv errors |
        same - <(adit-print -t summary -c train_errors --no-header tree.adit)
}

@test "each kind of model refuses the options of the others" {
    local streams=$ROOT/tests/streams
    echo 'a b' > in
    for option in --top=3 --power=2 --hide-one; do
        fails 2 'recommends nothing' adit-predict "$option" "$streams/1.0-formula.adit" "$streams/1.0-types.adit"
    done
    fails 2 'predicts no numbers' adit-predict -q --interval 0.9 "$streams/1.0-rules.adit" in
    fails 2 'has no lags' adit-predict -q --ahead 1 "$streams/1.0-rules.adit" in
    fails 2 'has no classes' adit-predict -q -p "$streams/1.0-rules.adit" in
}

@test "a terminal shows the predictions of a wide table" {
    adit-synth classes --rows 100 --cols 30 -o wide.csv
    c45-train wide.csv > wide.adit
    script -qec 'stty cols 60; adit-predict wide.adit wide.csv' /dev/null < /dev/null > screen
    awk 'NR == 1 { print $1, $2, $3, $4, $5 }' screen | gives 'x1 class predicted probability x2'
}
