#!/usr/bin/env bats
# Trees as text, and C4.5's own files.

load helper

bands() {
    { echo x,band; seq -f %g,out 4; seq -f %g,in 5 10; seq -f %g,out 11 20; } | c45-train --unpruned
}

# rows TEXT: reads it as s.data, with printf's escapes.
rows() {
    printf 'yes, no. | classes\nsky: sun, light  rain,\n a\\,b.\nheat: continuous\n' > s.names
    printf '%b' "$1" > s.data
    adit-import s.data
}

@test "text puts leaves first, and rules merge their conditions" {
    bands | adit-print -f text --no-header | gives 'x > 10 : out (10.0)' 'x <= 10 :' \
        '|   x <= 4 : out (4.0)' '|   x > 4 : in (6.0)'
    bands | adit-print -f text | grep -Fx 'Training errors: 0 of 20 (0.0%)'
    bands | adit-print -f rules | gives 'if x <= 4 then out (4.0)' 'if 4 < x <= 10 then in (6.0)' \
        'if x > 10 then out (10.0)'
}

@test "dot escapes names" {
    printf '%s\n' 'a&b,y' '"x""",p'{,,} 'z\,q'{,,} | c45-train --unpruned | adit-print -f dot > tree.dot
    grep -Fx '  1 [label="a&amp;b"];' tree.dot
    grep -Fx '  1 -> 2 [label="= x\""];' tree.dot
    grep -Fx '  1 -> 3 [label="= z\\"];' tree.dot
}

@test "what is no whole tree is plain text, or an error" {
    bands | adit-filter 'branches == 0' > leaves.adit
    adit-print -f text leaves.adit | grep -c '^node: ' | gives 3
    fails 1 'nodes were dropped' adit-print -f dot leaves.adit
    fails 1 'are no tree' adit-print -f rules <(seq 3)
}

@test "a terminal gets the start of the text" {
    script -qec 'adit-synth poker --rows 5000 | c45-train' /dev/null < /dev/null |
        grep -E '^\.\.\. and [0-9]+ more lines'
}

@test "C4.5's rows may have comments, periods, escapes and any last line" {
    rows '| top\r\nsun,-999,yes.\r\n\r\n light rain , 1e2,\n no.|x\na\\,b,?,no.' | csv |
        gives sun,-999,yes 'light rain,100,no' '"a,b",,no'
    gzip s.data
    adit-import s.data.gz | adit-info --count | gives 3
    printf 'a,b.\nid: ignore.\nclass: discrete 5.\n' > t.names
    printf '1,x,a\n| end' > t.test
    adit-import t.test | json | gives '{"id":"1","class":"x","class_":"a"}'
}

@test "a bad row names its line" {
    fails 1 "s.data:1: 'sky' names its column" rows 'sky,heat,class\n'
    fails 1 's.data:2: the row has 2 values, not 3' rows 'sun,1,no\nsun,1\nsun,1,no\n'
    fails 1 'more than 3 values' rows 'sun,1,no,\n'
    fails 1 "column 'heat' is empty" rows 'sun,,no\n'
    fails 1 "'nan' in column 'heat' is not a number" rows 'sun,nan,no\n'
    fails 1 "the nearest value is 'sun'" rows 'sin,1,no\n'
    fails 1 'it is empty' rows ''
}

@test "long files are cut between rows" {
    rows 'sun,1,no\n' > /dev/null
    seq -f $'sun,\n%g,no' 200000 > s.data
    same_at_any_thread_count 'adit-import s.data'
    adit-filter 'heat == row' out1 | adit-info --count | gives 200000
    echo fog,1,no >> s.data
    fails 1 's.data:400001:' adit-import s.data -o all.adit
}

@test "names that are prose leave the data a plain table" {
    echo '1. Title: Iris plants' > iris.names
    printf '1,2\n3,4\n' > iris.data
    warns 'read as a plain table' adit-import iris.data
    csv < out | gives 1,2 3,4
    fails 1 'iris.names:1:' adit-import --from c45 iris.data
}

@test "options for cells do not turn C4.5's files into a table with a header" {
    printf 'no, yes.\nsky: sun, rain.\n' > w.names
    printf 'sun,yes\nrain,no\n' > w.data
    fails 2 'takes no --na; to read it as a plain table, use --from table' adit-info --na u w.data
    adit-import --from table --no-header --na no w.data | csv | gives sun,yes rain,
}

@test "-o does not replace the names beside the data" {
    printf 'no, yes.\nheat: continuous.\n' | tee w.names > kept
    printf '1,yes\n2,no\n' > w.data
    fails 2 'would replace this input' c45-train w.data -o w.names
    same kept w.names
}
