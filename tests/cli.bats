#!/usr/bin/env bats
# What every tool shares.

load helper

# on_terminal COMMAND: what it shows on a terminal 60 wide.
on_terminal() {
    script -qec "stty cols 60; $1" /dev/null < /dev/null | tr -d '\r'
}

@test "a wrong option is a usage error that says what is right" {
    fails 2 'unknown option --min-row; the nearest is --min-rows' bibit-gen --min-row 3
    fails 2 'the nearest is --histogram' bibit-gen --hist
    fails 2 'unknown option -Z' topn -Z
    fails 2 "--top 'ten': expected a whole number or 'all'" topn -n ten
    fails 2 'the least it may be is 1' topn -j 0
    fails 2 'the least it may be is 0' topn -n -1
    fails 2 'the most it may be is 1' topn --max-overlap 30
    fails 2 'expected one of tsv, csv' adit-print --format xml
    fails 2 '--by needs a value' topn --by
    fails 2 '--largest takes no value' topn --largest=yes
    fails 2 'device numbers' msr-score --gpus a,b
}

@test "options and files mix, in long and short forms" {
    printf 'x\n1\n3\n2\n' > ./-odd
    topn -qn2 --by=x -- -odd | csv | gives 3 2
    topn - -n 1 -b x < ./-odd | csv | gives 3
}

@test "a repeated option adds to the first, or is refused" {
    printf 'x,y\n1,a\n3,b\n2,c\n' > t.csv
    fails 2 "--by takes one value, and 'y' is a second" topn -b x --by=y t.csv
    fails 2 '--target takes one value' c45-train --target x --target y t.csv
    fails 2 'an earlier --type names' adit-import --type x=int --type x=float t.csv
    fails 2 '--output takes one value' adit-import -o a -o b t.csv
    adit-import --na a --na b t.csv | csv | gives 1, 3, 2,c
    topn -qq -n 1 -n1 -b x --by x --na c --na c t.csv | same - <(topn -n 1 -b x --na c t.csv)
}

@test "provenance holds what affects the results, and nothing else" {
    adit-synth matrix --seed 7 --rows 150 -j 1 | binarize -v --na x --na y --seed 3 2> /dev/null |
        adit-filter 'row < 9' | adit-info > info
    grep -E '^  adit-synth [0-9.]+ matrix --rows=150 .* --seed=7$' info
    grep -E '^  binarize [0-9.]+ --threshold=mean --na=x --na=y$' info
    grep -E '^  adit-filter [0-9.]+ row < 9$' info
}

@test "a terminal gets an aligned view that counts what it leaves out" {
    { echo name,size,note; seq -f 'n%g,1.5,a remark that is far too long for so narrow a terminal' 25; } > in.csv
    on_terminal 'adit-import in.csv' | sed -n '1,2p;$p' | gives \
        'name  size  note' \
        'n1     1.5  a remark that is far too long for so narrow a...' \
        '... and 5 more records; pipe to adit-print for all'
    on_terminal 'adit-synth matrix' | grep -E 'and 980 more records and [0-9]+ more columns'
}

@test "control characters never reach a terminal" {
    printf 'a,b\nx\033[2Jy,1\n' > in.csv
    on_terminal 'adit-import in.csv' | grep -F 'x\x1b[2Jy'
    on_terminal 'adit-print in.csv' | grep -F 'x\x1b[2Jy'
    fails 2 '\x1b[2J' topn --by $'\033[2J' in.csv
}

@test "progress shows on a terminal after a second, and nowhere else" {
    adit-synth biclusters -n 20000 > many
    slowly='{ head -c 900000 many; sleep 1.3; tail -c +900001 many; } | adit-info --count'
    on_terminal "$slowly" > shown
    grep -E 'adit-info: [0-9]+ records' shown
    bash -c "$slowly" 2>&1 | gives 20000
}

@test "a tool does not sit waiting for a keyboard" {
    run -2 on_terminal topn
    [[ $output == *'no input'* ]]
}

@test "-v reports the stages, and -q silences warnings" {
    printf '0,1\n1,2\n' > flat.csv
    binarize -q --log2 flat.csv 2>&1 > /dev/null | gives
    ADIT_SIMD=scalar binarize -v -j 3 flat.csv 2> err > /dev/null
    grep -F '3 threads, scalar kernels' err
    grep -E 'read [0-9.]+ s' err
}

@test "a terminal shows the ranked column, however far to the right it is" {
    { seq -s, -f 'c%g' 60; seq -s, 101 160; } > wide.csv
    on_terminal 'topn --by c50 wide.csv' > shown
    grep -E '^ *c50 +c1 +c2 ' shown
    grep -E '^ *150 +101 +102 ' shown
    on_terminal 'topn --by c2 wide.csv' | grep -E '^ *c1 +c2 +c3 '
}

@test "a terminal is told why nothing may have matched, and a pipe is not" {
    printf 'city\nRome\nOslo\n' > cities.csv
    on_terminal "adit-filter 'city == \"rome\"' cities.csv" | grep -F 'none of the 2 records; case counts'
    on_terminal "adit-filter 'city == \"Rome\"' cities.csv" > shown
    grep Rome shown
    run -1 grep 'none of' shown
    adit-filter 'city == "rome"' cities.csv 2> said | adit-info --count | gives 0
    [ ! -s said ]
}
