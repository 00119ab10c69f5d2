#!/usr/bin/env bats
# UCI's data, against what C4.5 Release 8 reports: nodes, unpruned nodes, and errors in training and test.

load ../helper

# reports STEM FIGURES [OPTION]...
reports() {
    c45-train -f "$ADIT_DATA/trees/$1" -u "${@:3}" |
        adit-print --no-header --format csv --table summary --columns nodes,unpruned_nodes,train_errors,test_errors |
        gives "$2"
}

@test "numbers" {
    reports letter 2131,2339,643,499
    reports letter 2159,2327,648,537 -g
    reports letter 769,827,2167,756 -s -m 10 -c 10
    reports pendigits 301,343,71,276
    reports pendigits 279,295,54,280 -g
    reports pendigits 161,163,236,357 -s -m 10 -c 10
}

@test "categories" {
    reports monk1 18,43,20,105
    reports monk1 18,38,20,105 -g
    reports monk1 7,14,20,72 -s -m 10 -c 10
    reports vote 7,25,13,4
    reports vote 7,16,13,4 -g
    reports vote 8,8,12,5 -s -m 10 -c 10
    reports poker 4638,21896,7047,2070
    reports poker 3462,26059,7971,2065 -g
    reports poker 1160,4232,7682,2017 -s -m 10 -c 10
}

# scores MODEL STEM: the errors and the log loss on its test file.
scores() {
    c45-train -q --model "$1" -f "$ADIT_DATA/trees/$2" |
        adit-predict -q -p - "$ADIT_DATA/trees/$2.test" | adit-eval | csv errors,log_loss
}

@test "boosting has no worse a log loss than LightGBM at its defaults" {
    scores boost adult | awk -F, '{ print ($2 <= 0.2768) }' | gives 1
    scores boost letter | awk -F, '{ print ($2 <= 0.1200) }' | gives 1
    scores boost pendigits | awk -F, '{ print ($2 <= 0.2229) }' | gives 1
}

@test "unknown values" {
    reports crx 58,90,24,34
    reports crx 11,19,51,39 -s -m 10 -c 10
    reports hypo 21,21,6,8
    reports hypo 19,37,8,7 -g
    reports hypo 9,13,19,13 -s -m 10 -c 10
}
