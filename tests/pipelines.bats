#!/usr/bin/env bats
# The pipelines, the demo that runs them, and the miners on one another's output.

load helper

PATH=$ROOT/pipelines:$PATH

@test "the demo finds what it planted, and says where the reports are" {
    "$ROOT/scripts/demo" 'a demo' > out
    grep -cE '^=> Found ([1-9][0-9]*) of the \1 planted' <(grep -v 'planted columns' out) | gives 4
    grep -E '^=> Found (8|9|10) of the 10 planted columns' out
    sed -n '/^The reports are/,$s/^ \+//p' out | xargs -d '\n' grep -l '<svg' | wc -l | gives 5
}

@test "the demo fails for each job that misses its truth" {
    without_sanitizers 'it tests the script alone'
    mkdir astray
    while read -r job change; do
        printf '#!/bin/sh\n%s\n' "$change" | sed "s|RUN|'$ROOT/pipelines/$job.sh' \"\$@\"|" > "astray/$job.sh"
    done << 'END'
modules RUN --top 5
rules TOP=3 RUN
clusters K=3 RUN
regression RUN --ignore units
tree RUN --ignore x1 --ignore x2 --ignore x3
END
    chmod +x astray/*
    run -1 "$ROOT/scripts/demo" demo astray
    [[ $output == *'missed by: modules rules clusters regression tree'* ]]
}

@test "a pipeline takes a name with blanks, and options for its first tool" {
    printf '%s\n' order,what 1,tea 1,lemon 2,tea 2,lemon 3,bread 4,tea > 'my orders.csv'
    rules.sh 'my orders.csv' --basket order --item what | grep 'lemon -> tea'
    seq 20 79 | awk 'BEGIN { print "the area,a,b" } { print $1 * ($1 % 7) "," $1 "," $1 % 7 }' > 'my plots.csv'
    regression.sh 'my plots.csv' --target 'the area'
    adit-filter 'coefficient > 0.001' regression.adit | csv term | gives 'a*b'
    grep -q 'The formula for the area' regression.html
    grep -q 'holdout RMSE' regression.html
    grep -q 'actual the area' regression-fit.html
    grep -q '<h1>.*the training rows among them' regression-fit.html
}

@test "every script answers -h and --help with its opening comment, and runs nothing" {
    for script in "$ROOT"/pipelines/*.sh; do
        run -0 "$script" --help
        [[ ${lines[0]} == "$(sed -n '2s/^# //p' "$script")" && $output == *" ${script##*/} "* ]]
        [[ $output != *pipefail* ]]
        "$script" absent.csv -h | gives "$output"
    done
    find . -mindepth 1 | gives
}

@test "regression.sh wants a file first, and says so before it fits" {
    adit-synth regression --rows 50 --cols 2 -o table.csv
    fails 2 'the table comes first' regression.sh --target y table.csv
    fails 2 'must be a file' regression.sh - < table.csv
    fails 2 'must be a file' regression.sh <(cat table.csv)
    [ ! -e regression.adit ]
    warns 'are not plotted' regression.sh table.csv <(cat table.csv)
}

@test "regression.sh plots the rows of all its files, and takes no option's value for one" {
    for file in a b y; do
        adit-synth regression --rows 50 --cols 2 -o $file
    done
    regression.sh a --target y -q -j 1 --degree=1 b
    adit-predict regression.adit a b |
        adit-plot -f html --title 'Predictions for all rows, the training rows among them' | same - regression-fit.html
}

@test "the other pipelines take an option first, and a pipe" {
    adit-synth matrix --rows 200 | biclusters.sh --threshold median -
    adit-synth baskets --baskets 300 | rules.sh -q -
    adit-synth corpus --documents 60 | K=2 clusters.sh --language none -
    adit-synth classes --rows 100 --cols 3 | tree.sh --target class -
    grep -l '<svg' ./*.html | wc -l | gives 4
}

@test "tree.sh ranks new rows by the rarest class, and C4.5's options choose its tree" {
    seq 400 | awk 'BEGIN { print "debt,fraud" } { print $1 * 7 % 20 "," ($1 * 7 % 20 > 16 && $1 % 3 ? "fraud" : "none") }' > t.csv
    printf '%s\n' name,debt ann,3 bob,19 cy,5 > new.csv
    NEW=new.csv TOP=1 tree.sh t.csv | tail -n 1 | cut -f 1,3 | gives $'fraud\tdebt > 16'
    csv name < ranking.csv | gives bob
    NEW=new.csv CLASS=none TOP=2 tree.sh t.csv --model rules > out
    csv name < ranking.csv | gives ann cy
    tree.sh t.csv --min-cases 5 > out
    adit-info tree.adit | grep -F -- '--min-cases=5 --confidence=10'
}

@test "a pipeline that fails leaves no file" {
    for job in modules biclusters rules clusters regression tree; do
        run -1 "$job.sh" absent.csv
        [[ $output == *absent.csv* ]]
        run -1 "$job.sh"
        [[ $output == *"usage: $job.sh"* ]]
    done
    find . -type f | gives
}

@test "binarize | arm-bso: the best rules are among the conditions of a planted bicluster" {
    adit-synth matrix --rows 600 --cols 40 --count 1 --height 200 --width 6 -o matrix.adit
    binarize matrix.adit | arm-bso -q -n 30 --min-count 1 --by confidence --max-antecedent 1 |
        csv antecedent,consequent | sort > found
    adit-print --no-header --table planted --columns cols matrix.adit | tr , '\n' > conditions
    join -j 2 -t , -o 1.1,2.1 conditions conditions | awk -F , '$1 != $2' | sort | same - found
}

@test "vectorize | binarize | bibit-gen: a bicluster is a topic's documents and words" {
    adit-synth corpus --documents 300 --count 3 --focus 0.4 -o corpus.adit
    vectorize --max-df 50% corpus.adit | binarize | bibit-gen --min-rows 20 --min-cols 5 |
        topn -n 3 --by n_rows --max-overlap 0 | adit-print --no-header --columns rows,cols > found
    adit-print --no-header --columns name,label corpus.adit > labels
    adit-print --no-header --table planted corpus.adit > words
    # Prints the topic of each bicluster whose documents have one, and that has its likeliest words.
    awk -F '\t' '
        FILENAME == "labels" { label[$1] = $2; next }
        FILENAME == "words" { for (i = split($2, words, /[, ]+/); i; i--) likely[$1, words[i]]; next }
        {
            n = split($1, rows, ",")
            topic = label[rows[1]]
            same = own = 0
            for (i = 1; i <= n; i++) same += label[rows[i]] == topic
            for (i = split($2, words, ","); i; i--) own += (topic, words[i]) in likely
            if (same == n && own >= 2) print topic
        }' labels words found | sort > topics
    cut -f 1 words | sort | same - topics
}

@test "vectorize | moga-cluster | c45-train: the words that part the clusters are the topics' own" {
    adit-synth corpus --documents 600 --count 3 --focus 0.4 -o corpus.adit
    vectorize --max-df 50% corpus.adit | moga-cluster -k 3 | c45-train --target cluster --min-cases 20 -o tree.adit
    adit-print --no-header --table planted corpus.adit | cut -f 2 | tr -s ', ' '\n' > likely
    adit-filter 'branches > 0' tree.adit | csv attribute > tested
    [ "$(wc -l < tested)" -ge 2 ]
    run -1 grep -vFxf likely tested
    vectorize corpus.adit | adit-predict tree.adit | adit-eval --as clusters --predicted predicted |
        adit-filter 'f_measure > 0.9' | adit-info --count | gives 1
}
