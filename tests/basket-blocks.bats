#!/usr/bin/env bats
# Lists that are long enough to be parsed in several blocks.

load helper

# numbers SEPARATOR: 40,000 baskets, in about 700 KB.
numbers() {
    awk -v OFS="$1" 'BEGIN { for (i = 1; i <= 40000; i++) print i % 97, 100 + i % 1009, 9000000 - i % 7 }'
}

@test "lines of numbers are read as their cells would be" {
    for separator in ' ' ',' $'\t'; do
        numbers "$separator" > list
        printf '%s\n' "007${separator}7" "12345678${separator}0" >> list
        itemize --baskets --na none list | csv > wanted
        tail -n 3 wanted | gives '40000,"36,749,8999998"' '40001,"007,7"' '40002,"0,12345678"'
        itemize -j 3 --baskets list | csv | same - wanted
        sed 's/$/\r/' list | itemize -j 3 --baskets | csv | same - wanted
        tr '\n' '\r' < list | itemize -j 3 --baskets | csv | same - wanted
    done
}

@test "quotes and comments hold across blocks" {
    awk 'BEGIN { for (i = 0; i < 30000; i++) printf "tea,\"a\n%d\"\n%s", i % 3, i % 9000 ? "" : "# ,\"\n" }' > list
    itemize -j 3 --baskets -s , list > out
    adit-info --count out | gives 30000
    json < out | tail -n 1 | gives '{"name":"60003","items":["a\n2","tea"]}'
    adit-print --table items --no-header out | wc -l | gives 4
}

@test "a fault in a late block names its line" {
    { numbers ,; echo 'tea,"jam'; } > list
    fails 1 'list:40001: a quote opens' itemize -j 3 --baskets list
    { numbers ,; printf 'tea,\xff\n'; numbers ,; } > list
    fails 1 'list:40001:' itemize -j 3 --baskets --encoding utf-8 list
}

@test "more distinct names than a thread remembers" {
    awk 'BEGIN { for (i = 0; i < 240000; i++) print "w" i % 160000 ",tea" }' > list
    itemize -j 1 --baskets list > out
    adit-print --table items --no-header out | wc -l | gives 160001
    csv < out | tail -n 1 | gives '240000,"tea,w79999"'
}
