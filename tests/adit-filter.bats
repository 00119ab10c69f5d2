#!/usr/bin/env bats

load helper

# The names of the records that match, on one line.
matching() {
    printf 'name,n,x,two words\na,1,0.1,red\nb,2,0.2,dark red\nc,,2.5,\nd,9007199254740993,-4,it'\''s\n' |
        adit-filter -- "$1" | csv name | paste -sd ''
}

@test "comparisons and arithmetic" {
    matching 'n >= 2' | gives bd
    matching 'x = 0.1 or x <> x' | gives a
    matching 'n == 9007199254740993 and n - 1 != n' | gives d
    matching '1 + n * 2 == 5' | gives b
    matching '(1 + n) * 2 == 4 && n / 2 == .5' | gives a
    matching '-x > 3 || abs(x) < 1.5e-1' | gives ad
    matching '8 - n - 1 == 5' | gives b
    matching 'row % 2 == 0' | gives bd
}

@test "whole numbers past a double's stay exact, and a remainder has the dividend's sign" {
    matching 'n > 9007199254740992 and abs(-n) % 2 == 1 and -n < -9007199254740992' | gives d
    matching 'x % 3 == -1 or x % 2 == 0.5' | gives cd
    matching 'missing(n % 0)' | gives abcd
}

@test "a column can be tested and left out, in text and in a stream" {
    printf 'name,n,x,note\na,1,0.5,one\nb,2,,two\nc,3,2.5,\n' | tee in.csv | adit-import > in.adit
    for file in in.csv in.adit; do
        adit-filter -c note 'n > 1 and missing(x)' $file | csv | gives two
        adit-filter -c x,n 'missing(note)' $file | csv | gives 2.5,3
    done
}

@test "text" {
    matching "name > 'b'" | gives cd
    matching "\`two words\` has 'red'" | gives ab
    matching "\`two words\` == 'it''s'" | gives d
}

@test "a missing value is neither true nor false" {
    matching 'n > 1' | gives bd
    matching 'not n > 1' | gives a
    matching 'n > 1 or x > 2' | gives bcd
    matching 'not (n > 1 and x < 0)' | gives abc
    matching 'missing(n)' | gives c
}

@test "sets and vectors" {
    printf 'g,a,b,c\nx,9,8,1\ny,1,8,9\nz,9,9,0\n' | binarize > bits.adit
    adit-filter 'bits has "a" and c < 1' bits.adit | csv name | gives z
    bibit-gen -c 1 bits.adit > found.adit
    adit-filter 'rows has 2' found.adit | csv rows | gives '"x,y,z"'
    adit-filter 'size(cols) == 2' -c cols found.adit | csv | gives '"a,b"'
    warns 'never true' adit-filter 'rows has "w"' found.adit
}

@test "row runs on from batch to batch" {
    seq 300000 | adit-filter 'row % 100000 == 0' | csv | gives 100000 200000 300000
    same_at_any_thread_count 'seq 300000 | adit-filter "row % 3 > 0"'
}

@test "a faulty expression is a usage error" {
    printf 'name,n\na,1\n' > in
    fails 2 'expected an expression' adit-filter
    fails 2 'ends where it needs a value' adit-filter 'n >' in
    fails 2 'at character 3 of the expression: expected an operator' adit-filter 'n 1' in
    fails 2 "no operator 'in'; write x == 1 or x == 2" adit-filter 'n IN (1, 2)' in
    fails 2 'write missing(x)' adit-filter '(n is null)' in
    fails 2 "needs ')'" adit-filter '(n > 1' in
    fails 2 'the open quote' adit-filter 'name == "a' in
    fails 2 "the nearest is 'name'" adit-filter 'nme == "a"' in
    fails 2 "column 'name' is text" adit-filter 'name > 1' in
    fails 2 "column 'n' is a number" adit-filter 'n' in
    fails 2 "no function 'log'" adit-filter 'log(n) > 1' in
    fails 2 'limit of 200' adit-filter "$(printf '(%.0s' $(seq 5000))" in
    adit-filter "n == 0$(printf ' + 0%.0s' $(seq 5000)) + 1" in | csv | gives a,1
}
