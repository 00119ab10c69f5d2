#!/usr/bin/env bats

load helper

@test "the seed decides the data" {
    same_at_any_thread_count 'adit-synth matrix --rows 5000'
    same_at_any_thread_count 'adit-synth biclusters -n 9000'
    different <(adit-synth matrix | csv) <(adit-synth matrix --seed 2 | csv)
}

@test "planted biclusters are additive, up to their noise" {
    adit-synth matrix --noise 0.1 --count 3 --missing 0.2 > matrix.adit
    adit-print --table planted --format gmsr matrix.adit > truth
    msr-score --matrix matrix.adit truth | adit-filter 'msr > 0.007 and msr < 0.011' |
        csv id | gives 1 2 3
    adit-filter 'missing(s1)' matrix.adit | adit-info --count | awk '$1 < 140 || $1 > 250 { exit 1 }'
}

@test "--linear undoes the logarithms" {
    adit-synth matrix --linear | binarize --log2 | bibit-gen -r 30 -c 20 | adit-info --count | gives 5
}

@test "random biclusters have the size asked for" {
    adit-synth biclusters --rows 9 --cols 7 --height 9 --width 3 -n 50 |
        adit-filter 'size(rows) == 9 and size(cols) == 3' | adit-info --count | gives 50
}

@test "impossible requests are refused" {
    fails 2 "no kind 'trees'" adit-synth trees
    fails 2 'does not fit' adit-synth biclusters --cols 5
    fails 2 'do not fit in 100 rows' adit-synth matrix --rows 100
    fails 2 "unexpected '100'" adit-synth matrix 100
}

# holding EXPRESSION: how many of the baskets in the file `made` match.
holding() {
    adit-filter "$1" made | adit-info --count
}

# between LOW HIGH: the number on standard input is.
between() {
    awk -v low="$1" -v high="$2" '{ print } $1 < low || $1 > high { exit 1 } END { if (!NR) exit 1 }'
}

mean_length() {
    adit-print --no-header -c items | awk -F , '{ items += NF } END { print items / NR }'
}

@test "a basket follows from the seed and its number" {
    same_at_any_thread_count 'adit-synth baskets --baskets 60000'
    adit-synth baskets --baskets 2000 | csv > few
    adit-filter 'row <= 2000' out1 | csv | same - few
    adit-synth baskets --baskets 2000 --seed 2 | csv | different - few
}

@test "baskets have the mean length asked for, and every item occurs" {
    adit-synth baskets | mean_length | between 9.8 10.2
    adit-synth baskets --length 2.5 -n 0 | mean_length | between 2.45 2.55
    adit-synth baskets --length 60 --skew 3 --baskets 4000 | mean_length | between 58 62
    adit-synth baskets --items 5000 --skew 2 | adit-print --no-header -c items | tr , '\n' |
        sort -u | wc -l | gives 5000
}

@test "--skew sets how the items' frequencies fall" {
    adit-synth baskets -n 0 --length 1 --items 100000 --baskets 50000 > made
    echo $((100 * $(holding 'items has "2"') / $(holding 'items has "20"'))) | between 700 1000
    adit-synth baskets -n 0 --items 100 --skew 0 > made
    holding 'items has "1"' | between 900 1100
    holding 'items has "100"' | between 900 1100
}

@test "a planted rule is more confident than its parts" {
    adit-synth baskets --items 100 -n 3 --support 0.2 > made
    adit-print --table planted -f csv made | tail -n 1 | gives '"92,93,94",95'
    whole='items has "92" and items has "93" and items has "94"'
    part='items has "92" and items has "94"'
    holding "$whole" | between 1900 2100
    echo $((100 * $(holding "$whole and items has \"95\"") / $(holding "$whole"))) | between 88 92
    echo $((100 * $(holding "$part and items has \"95\"") / $(holding "$part"))) | between 55 65
}

@test "each kind has its own options" {
    fails 2 "--items does not apply to the kind 'matrix'" adit-synth matrix --items 5
    fails 2 '5 rules do not fit in 12 items' adit-synth baskets --items 12
    fails 2 'lower --length' adit-synth baskets --items 50 --length 45
    warns 'the rules make the mean length' adit-synth baskets -n 40
    warns '--rows has no effect' adit-synth baskets --rows 5
    adit-info out | grep -E 'baskets --count=5 --baskets=10000 .* --support=0.1 --seed=1$'
    adit-synth matrix | adit-info | grep -E -- '--missing=0 --seed=1$'
}

@test "a corpus has the sizes asked for, and its words survive stemming" {
    adit-synth corpus --documents 600 -n 3 --length 50 --words 3000 --skew 0 > c.adit
    csv label < c.adit | sort -u | gives topic1 topic2 topic3
    csv text < c.adit | tr ' ' '\n' > words
    run -1 grep -vE '^([b-z][aiou]){2,}$' words
    [ "$(wc -l < words)" -gt 27000 ]
    [ "$(wc -l < words)" -lt 33000 ]
    vectorize --min-df 1 --max-df 100% c.adit | adit-print --table terms -c stem --no-header > stems
    sort -u words | same - stems
    [ "$(wc -l < stems)" -gt 2990 ]
    [ "$(wc -l < stems)" -le 3000 ]
}

@test "a topic's likeliest word marks its documents, as far as the focus says" {
    share_in_topic() {
        adit-synth corpus -n 4 "$@" > c.adit
        word=$(adit-print --table planted -c words --no-header c.adit | awk 'NR == 1 { print $1 }')
        csv label,text < c.adit | grep -w "$word" |
            awk '{ own += /^topic1,/ } END { print int(100 * own / NR) }'
    }
    [ "$(share_in_topic)" -gt 85 ]
    [ "$(share_in_topic --focus 0 --skew 0 --words 500)" -lt 40 ]
}

@test "a document follows from the seed and its number alone" {
    same_at_any_thread_count 'adit-synth corpus --documents 5000'
    adit-synth corpus --documents 20 | csv | same - <(adit-filter 'row <= 20' out1 | csv)
    different <(adit-synth corpus --seed 2 | csv) <(adit-synth corpus | csv)
    adit-info out1 | grep -F -- '--length=100 '
    fails 2 'change --count' adit-synth corpus -n 0
    fails 2 "--items does not apply to the kind 'corpus'" adit-synth corpus --items 5
    fails 2 "--focus does not apply to the kind 'baskets'" adit-synth baskets --focus 1
}

@test "poker hands come as often as they should" {
    same_at_any_thread_count 'adit-synth poker --rows 100000'
    csv class < out1 | awk '{ n[$1]++ } END {
        split("50118 42257 4754 2113 392 197 144 24", due)
        for (k = 0; k < 8; k++) if ((n[k] - due[k + 1]) ^ 2 > 16 * due[k + 1]) exit 1 }'
}

@test "planted classes can be learnt, down to the noise" {
    same_at_any_thread_count 'adit-synth classes --rows 20000 --cols 12 -n 3'
    adit-filter 'row <= 15000' out1 | c45-train > tree.adit
    adit-filter 'row > 15000' out1 | adit-predict tree.adit | adit-eval --as classes -t class |
        adit-filter 'accuracy > 0.7 and accuracy < 0.96' | adit-info --count | gives 1
    fails 2 'from 2 to' adit-synth classes -n 1
}

# misfit FILE: the root mean square of y less the planted formula, in thousandths.
misfit() {
    { adit-print --table planted -c coefficient --no-header "$1" | paste -sd,; csv < "$1"; } | awk -F , '
        NR == 1 { terms = split($0, b); next }
        { e = $NF - b[1]; for (j = 2; j <= terms; j++) e -= b[j] * $(j - 1); sum += e * e }
        END { printf "%.6f\n", 1000 * sqrt(sum / (NR - 1)) }'
}

@test "a regression is the paper's experiment, unless told otherwise" {
    same_at_any_thread_count 'adit-synth regression'
    adit-info out1 | grep -F -- '--rows=4000 --cols=1000 --count=10 --noise=0 --seed=1'
    adit-print --table planted -f csv out1 | sed -n '2,3p;$p' | gives 1,6.29447 x1,9.37736 x10,2.64719
    adit-filter 'row <= 50' out1 > few
    misfit few | gives 0.000000
    csv x1000 < out1 | awk '{ sum += $1 } END { print sum / NR }' | between 0.48 0.52
    adit-synth regression --cols 3 --rows 50 | csv x1,x2,x3 | same - <(csv x1,x2,x3 < few)
}

@test "a regression has the true variables and the noise asked for" {
    adit-synth regression --cols 30 -n 25 --noise 0.5 > made
    adit-print --table planted --no-header made | wc -l | gives 26
    misfit made | between 480 520
    adit-synth regression --cols 2 -n 0 > made
    misfit made | between 960 1040
    fails 2 '4 true variables do not fit in 3 columns' adit-synth regression --cols 3 -n 4
}
