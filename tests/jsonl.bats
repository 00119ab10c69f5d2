#!/usr/bin/env bats
# JSON Lines, which every tool reads.

load helper

lines() {
    printf '%s\n' "$@" > in.jsonl
}

# refuses TEXT LINE: as the second line of a file.
refuses() {
    lines '{"a":1}' "$2"
    fails 1 "in.jsonl:2: $1" adit-print in.jsonl
}

@test "keys may be in any order, absent or late, and null is missing" {
    lines '{"a":1,"b":"x"}' ' { "b" : null , "a" : 2.5 } ' '{}' '{"c":true,"b":""}' '{"c":false}'
    json in.jsonl | gives '{"a":1,"b":"x","c":null}' '{"a":2.5,"b":null,"c":null}' \
        '{"a":null,"b":null,"c":null}' '{"a":null,"b":"","c":"true"}' '{"a":null,"b":null,"c":"false"}'
}

@test "codes and NA stay strings, unless options say otherwise" {
    lines '{"n":1,"a":"007","b":"NA","id":"12"}' '{"n":2,"a":"008","b":"?","id":"13"}'
    json in.jsonl | same - in.jsonl
    adit-import --type a=int --type id=float --na NA in.jsonl | json |
        gives '{"n":1,"a":7,"b":null,"id":12}' '{"n":2,"a":8,"b":"?","id":13}'
    adit-import --type b=nominal in.jsonl | csv b | gives NA '?'
    lines '{"b":"x"}'
    fails 1 "in.jsonl:1: 'x' in column 'b' is not a number" adit-import --type b=float in.jsonl -o x
}

@test "numbers are exact, and whole ones past 64 bits keep their digits" {
    lines '{"i":9223372036854775807,"f":0.30000000000000004,"g":18446744073709551616}' \
        '{"i":-9223372036854775808,"f":1E5,"g":1}' '{"i":9007199254740993,"f":-Infinity,"g":NaN}'
    json in.jsonl | gives '{"i":9223372036854775807,"f":0.30000000000000004,"g":"18446744073709551616"}' \
        '{"i":-9223372036854775808,"f":100000,"g":"1"}' '{"i":9007199254740993,"f":null,"g":null}'
}

@test "escapes and surrogate pairs are undone, in keys too" {
    lines '{"\u00e9":"\"\\\/\n\t\u20AC\ud83d\ude00"}' '{"é":"plain"}'
    json in.jsonl | gives '{"é":"\"\\/\n\t€😀"}' '{"é":"plain"}'
    lines '{"a":"x"}' '{"a":"\ud83d!"}'
    warns 'in.jsonl:2: half a surrogate pair' json in.jsonl
    gives '{"a":"x"}' '{"a":"�!"}' < out
}

@test "marks, line ends, blank lines, comments, packing and pipes change nothing" {
    printf '\xef\xbb\xbf\r\n{"a":1}\r\n \r\n\r\n{"a":2}' > in
    csv < in | gives 1 2
    gzip < in | csv | gives 1 2
    iconv -f utf-8 -t utf-16le in | csv | gives 1 2
    zstd -q in
    adit-import --from jsonl in.zst | csv | gives 1 2
    printf '%s\n' '```json' '# two' '{"a":1}' ' // last' '{"a":2}' '```' | csv | gives 1 2
    printf '{"a":"caf\xe9"}\n' > latin
    fails 1 'latin:1: this is not UTF-8' adit-print latin
    adit-import --encoding windows-1252 latin | csv | gives café
}

@test "several files, and the last line of a long one, are judged together" {
    seq 200000 | sed 's/.*/{"a":&}/' > one
    echo '{"b":"x","a":0.5}' | json one - > out
    sed -n '1p;$p' out | gives '{"a":1,"b":null}' '{"a":0.5,"b":"x"}'
    [ "$(wc -l < out)" -eq 200001 ]
}

@test "blocks are joined in order, and their lines counted, whatever ends them" {
    awk 'BEGIN { for (n = 1; n <= 30000; n++)
        printf "{\"n\":%d,\"%s\":{\"day\":\"2024-01-0%d\"},\"set\":[\"i%d\"]}\n",
            n, n < 20000 ? "u" : "v", 1 + n % 7 / 4, n / 9000 }' > lf
    adit-import -j 1 lf > one.adit
    csv < one.adit | sed -n '1p;$p' | gives 1,2024-01-01,i0, 30000,,i3,2024-01-02
    sed 's/$/\r/' lf > crlf
    tr '\n' '\r' < lf > cr
    for file in crlf cr; do
        adit-print -j 3 $file | cmp - <(adit-print one.adit)
        echo '{"n":1,"n":2}' >> $file
        fails 1 "$file:30001: the key 'n' is there twice" adit-import -j 3 $file
    done
}

@test "lines that lack most keys all arrive" {
    seq 1500 | sed 's/.*/{"n":&,"k&":1}/' > in.jsonl
    adit-print --no-header --columns n in.jsonl | cmp - <(seq 1500)
}

@test "a column keeps its role where an object takes the place of a null" {
    seq 50 | sed 's/.*/{"u":{"j":4,"k":5},"id":"x&","y":1}/; 1s/{"j":4,"k":5}/null/' > in.jsonl
    adit-info in.jsonl | grep -E 'identifier +id$'
}

@test "a string among numbers is reported with its line" {
    lines '{"x":1,"y":1}' '{"x":2,"y":"n.d."}' '{"x":3,"y":3}'
    warns "in.jsonl:2: 'n.d.' in column 'y' is not a number" adit-import in.jsonl
    csv y < out | gives 1 n.d. 3
}

@test "an object gives a column for each of its keys, in its own place" {
    lines '{"k":1,"u":null,"y":"a"}' '{"k":2,"u":{"age":7,"home":{"\u00e9":"x"}},"y":"b"}' '{"u":{"home":null},"k":3}' '{"u":{}}'
    adit-print --format csv in.jsonl 2>&1 | gives k,u.age,u.home.é,y 1,,,a 2,7,x,b 3,,, ,,,
    adit-import --type u.home=string in.jsonl | json --columns u.home | sed -n 2p | gives '{"u.home":"{\"\\u00e9\":\"x\"}"}'
    lines '{"u":1}' '{"u":{"v":2}}'
    json in.jsonl | gives '{"u":1,"u.v":null}' '{"u":null,"u.v":2}'
    refuses "the key 'u.v' is there twice" '{"u.v":1,"u":{"v":2}}'
    refuses 'a value is nested deeper than the limit of 256' "$(printf '{"a":%.0s' {1..300})"
    refuses 'the name of the object' "{\"$(printf %02000d 0)\":{\"a\":1}}"
}

@test "arrays of strings are sets, and other arrays are kept as text with a warning" {
    lines '{"s":["b","a"],"o":{"k":[1,{}]},"v":[1, 2]}' '{"s":[],"v":[]}' '{"s":null}'
    warns "in.jsonl:1: arrays in column 'o.k' and 1 more are kept as JSON text" json in.jsonl
    gives '{"s":["a","b"],"o.k":"[1,{}]","v":"[1, 2]"}' '{"s":[],"o.k":null,"v":"[]"}' \
        '{"s":null,"o.k":null,"v":null}' < out
    adit-info in.jsonl | awk '$2 == "annotation" { print $3 }' | gives o.k v
    adit-import --type v=string in.jsonl | adit-info | awk '$2 == "annotation" { print $3 }' | gives o.k
    lines '{"s":["a","a"]}'
    warns "in.jsonl:1: column 's' is a set" json in.jsonl
}

@test "equally long arrays of numbers are a dense vector" {
    lines '{"id":"a","v":[1, -2.5e0,null]}' '{"id":"b"}' '{"id":"c","v":[0.1,NaN,-9]}'
    adit-info in.jsonl 2>&1 | grep -E 'dense +data +v |warning' | gives '  dense    data        v (over table v)'
    json --na -9 in.jsonl | gives '{"id":"a","v":[1,-2.5,null]}' '{"id":"b","v":null}' '{"id":"c","v":[0.1,null,null]}'
    adit-filter 'v.3 < 0' in.jsonl | csv id | gives c
    json in.jsonl | json | same - <(json in.jsonl)
    adit-import -q --type v=string in.jsonl | csv v | head -n 1 | gives '"[1, -2.5e0,null]"'

    for other in '[1]' '[]' '[1,true]' '[1,[2]]' '[1,"2"]' '[1,9007199254740993]' 3; do
        lines '{"v":[1,2]}' "{\"v\":$other}"
        warns "in.jsonl:1: arrays in column 'v' are kept as JSON text" json in.jsonl
    done
}

@test "itemize takes an array as a basket, and baskets read back" {
    lines '{"order_id":7,"bought":["milk","a,b"]}' '{"order_id":9,"bought":[3,"milk"]}'
    itemize in.jsonl | json | tee baskets |
        gives '{"name":"7","items":["a,b","milk"]}' '{"name":"9","items":["3","milk"]}'
    itemize baskets | json | same - baskets
    json baskets | same - baskets
    lines '["b","a"]' '["a"]'
    itemize in.jsonl | json --columns items | gives '{"items":["a","b"]}' '{"items":["a"]}'
    itemize --wide in.jsonl | json --columns items | gives '{"items":["a","b"]}' '{"items":["a"]}'
    lines '{"seen":["a"],"bought":["b"]}'
    fails 1 "in 'seen' and those in 'bought' could both be the baskets" itemize in.jsonl -o x
    itemize --type seen=string in.jsonl | csv items | gives b
    lines '{"o":1,"i":"x"}' '{"o":1,"i":"y"}'
    fails 1 '--basket COL --item COL' itemize in.jsonl -o x
    itemize --basket o --item i in.jsonl | json | gives '{"name":"1","items":["x","y"]}'
}

@test "a miner finds in JSON Lines what it finds in the table" {
    awk 'BEGIN { print "id,x,colour,class"
        for (i = 1; i <= 60; i++) print "r" i "," i / 4 "," (i % 3 ? "red" : "blue") "," (i > 20 && i % 3 ? "yes" : "no") }' > t.csv
    adit-print t.csv -o t.jsonl
    c45-train t.csv | adit-print --format text > wanted
    grep -q colour wanted
    c45-train t.jsonl | adit-print --format text | same - wanted
}

@test "vectorize reads JSON Lines as a table, but for one value among documents" {
    lines '{"name":"a","text":"red apples"}' '{"name":"b","text":"red pears"}'
    vectorize --text text in.jsonl | csv name | gives a b
    vectorize in.jsonl in.jsonl | csv name | gives a b a b
    echo '{"title":"Fruit","text":"red apples"}' | tee a.json > b.json
    echo 'green pears' > c.txt
    vectorize a.json b.json c.txt | csv name | gives a.json b.json c.txt
}

@test "a table may start with JSON, or hold it" {
    printf '{"meta":1}\na,b\n1,2\n3,4\n' | adit-import | csv | gives 1,2 3,4
    printf '{"a":1}\t5\n{"a":2}\t6\n' > in.tsv
    adit-import --no-header in.tsv | csv 2 | gives 5 6
    adit-import in.tsv | adit-print --format tsv | grep -q 6
    itemize in.tsv | csv name | gives 1 2
    lines '{"a":1}' '{"a":2}'
    adit-import --header in.jsonl | json | gives '{"{\"a\":1}":"{\"a\":2}"}'
    adit-import --from table --no-header in.jsonl | adit-info --count | gives 2
    lines '[1]' '[2]' plain
    fails 1 '--from table' adit-print in.jsonl
    fails 1 'use --separator' itemize in.jsonl -o x
}

@test "a long first line is told too" {
    printf '{"n":1,"a":"%0300000d"}\n{"n":2}\n' 0 | csv n | gives 1 2
    seq 50000 | sed '1i[' | sed '2,$s/.*/ {"a": &},/' > array
    fails 1 'this is one JSON array' adit-print array
}

@test "JSON Lines after another format is refused" {
    lines '["milk","tea"]' '["tea"]'
    echo milk,tea > first.csv
    fails 1 'in.jsonl: this is JSON Lines, which cannot follow' itemize first.csv in.jsonl -o x
    fails 1 'in.jsonl: this is JSON Lines' adit-import first.csv in.jsonl -o x
}

@test "text that only has brackets is not JSON" {
    printf '{a},b\n1,2\n' | json | gives '{"{a}":1,"b":2}'
    printf '[2024]\na,b\n1,2\n' | json | gives '{"a":1,"b":2}'
    fails 1 'standard input:1: JSON needs an object on each line' adit-import --from jsonl -o x <<< a,b
    fails 2 'takes no --separator' adit-import --from jsonl -s , -o x <<< '{}'
}

@test "JSON that is not a line a record gets advice" {
    for text in '[{"a":1},{"a":2}]' $'[\n  {\n    "a": 1\n  }\n]' '[[1,2],[3,4]]'; do
        fails 1 "standard input:1: this is one JSON array" adit-print <<< "$text"
    done
    fails 1 'as jq -c does' adit-print <<< $'{\n  "a": 1\n}'
    fails 1 'no JSON object with a key' adit-print <<< '{}'
}

@test "faults name the file and the line" {
    refuses 'the line ends where JSON needs a closing quote' '{"a":"x'
    refuses 'the line ends where JSON needs a comma' '{"a":[1'
    refuses 'JSON needs a comma or a closing bracket' '{"a":[1}}'
    refuses 'JSON needs a key' '{"a":1,}'
    refuses 'JSON needs a colon' '{"a" 1}'
    refuses 'JSON needs an escape' '{"a":"\u12"}'
    refuses 'JSON needs the line to end' '{"a":1}{"a":2}'
    refuses "the key 'a' is there twice" '{"a":1,"a":2}'
    refuses 'a key holds a NUL' '{"\u0000":1}'
    for value in 007 1. 1e - +1 None '[1,]'; do
        refuses 'JSON needs a value' "{\"a\":$value}"
    done
}

@test "a whole table on one line is not taken for a record" {
    for table in '{"a":{"0":1,"1":2},"b":{"0":"x","1":"y"}}' '{"a":[1,2],"b":[3,4]}' \
        '{"columns":["a"],"index":[0,1],"data":[[1],[2]]}'; do
        fails 1 'looks like a whole table' adit-print <<< "$table"
    done
    echo '{"home":{"x":1,"y":2},"work":{"x":3,"y":4}}' > one
    [ "$(adit-print --from jsonl --no-header --columns work.y one)" = 4 ]
    [ "$(cat one one | adit-info --count)" = 2 ]
}

@test "only text that is composed is spared composing" {
    ${ADIT_EMULATOR:+"$ADIT_EMULATOR"} "$ADIT_BUILD/tests/unit/composed"
}

@test "limits are refused" {
    refuses 'a value is nested deeper than the limit of 256' "{\"a\":$(printf '[%.0s' {1..100000})"
    seq 20000 | sed 's/.*/{"k&":1}/' > keys
    fails 1 'nearly all absent from each line' adit-print keys
    { printf '{"a":"' && head -c 70000000 /dev/zero | tr '\0' x; } | zstd -q > long.zst
    fails 1 'past the limit of 64 MiB' adit-print long.zst
}
