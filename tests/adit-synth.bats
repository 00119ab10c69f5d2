#!/usr/bin/env bats

load helper

@test "the seed decides the data" {
    same_at_any_thread_count 'adit-synth matrix --rows 5000'
    same_at_any_thread_count 'adit-synth biclusters -n 9000'
    [ "$(adit-synth matrix | csv | cksum)" != "$(adit-synth matrix --seed 2 | csv | cksum)" ]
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
