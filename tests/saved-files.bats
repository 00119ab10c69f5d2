#!/usr/bin/env bats
# Tables as spreadsheets, R and pandas save them: formatted numbers, and rows that are no records.

load helper

# reads TEXT [OPTION]...: the records of the text, which must be read without a message.
reads() {
    printf '%b' "$1" > in.csv
    adit-import "${@:2}" in.csv 2> err | json
    gives < err >&2
}

# doubts TEXT MESSAGE [OPTION]...: the records of the text, which must be read with this warning.
doubts() {
    printf '%b' "$1" > in.csv
    warns "$2" adit-import "${@:3}" in.csv || { cat err >&2; return 1; }
    json out
}

@test "blanks in a lone column may separate thousands" {
    fails 1 '--separator tab' adit-import --decimal , <(printf 'x\n1 234,5\n2 345,6\n')
    reads 'x\n1 234,5\n2 345,6\n' --separator tab | gives '{"x":1234.5}' '{"x":2345.6}'
}

@test "the true minus sign, and no-break spaces around cells" {
    reads 'a,b\n\342\210\2221.5,\342\210\2223\n2e\342\210\2222,4\n' | gives '{"a":-1.5,"b":-3}' '{"a":0.02,"b":4}'
    long=$(printf 'x%.0s' {1..70})
    for space in '\302\240' '\342\200\257' ' \302\240 '; do
        reads "a$space,${space}b,c,d,e\n${space}voil\303\240$space,1$space,NA$space,\"${space}2\",$long\n" |
            gives '{"a":"voilà","b":1,"c":null,"d":2,"e":"'"$long"'"}'
    done
    reads 'a,b\n\240caf\351\240,1\240\n' --encoding windows-1252 | gives '{"a":"café","b":1}'
}

@test "--skip takes lines from 1, of tables" {
    for lines in 0 x 3-2 -2 '2,' ''; do
        fails 2 'such as 2 or 2-3,40-' adit-import --skip "$lines" /dev/null
    done
    fails 2 'takes no --skip' adit-import --from arff --skip 2 /dev/null
    printf 'a,b\nmg,h\n1,2\n' > in.csv
    warns 'out of each of the 2 files' adit-import --skip 2 in.csv in.csv
    csv < out | gives 1,2 1,2
    printf 'a,b\nx,1\ny,2\nz,3,4\n' > long.csv
    fails 1 'import this file alone, and leave out a note with --skip 4' adit-import long.csv long.csv
}

@test "--skip leaves the format to be told as usual" {
    printf '{"a":1}\n{"a":2}\n' > jsonl
    printf '@relation r\n@attribute a numeric\n@data\n1\n' > arff
    printf 'yes, no.\nsize: continuous.\n' > c45.names
    printf '1,yes\n2,no\n' > c45.data
    adit-import jsonl > stream
    for file in jsonl arff c45.data stream; do
        fails 2 'takes no --skip' adit-import --skip 2 "$file"
    done
    printf '#1.2\n1\t2\nName\tDescription\ta\tb\ng1\tx\t1\t2\nA note\n' > in.gct
    fails 1 '--skip 5' adit-import in.gct
    adit-import --skip 5 in.gct 2> err | csv | gives g1,x,1,2
    gives < err
}

@test "C4.5 files may end their lines in CR" {
    printf 'yes, no. | classes\rsize: continuous.\rhue: red,\r blue.\r' > mac.names
    printf '1.5,red,yes\r| a comment\r2,blue,no.\r' > mac.data
    adit-import mac.data | json | gives '{"size":1.5,"hue":"red","class":"yes"}' '{"size":2,"hue":"blue","class":"no"}'
    printf '3,green,no\r' >> mac.data
    fails 1 "mac.data:4: 'green' is not declared" adit-import mac.data
}

@test "R's quotes after backslashes, and its padded NA" {
    reads '"t" "p"\n"1" "a \\"b\\" c \\"d\\"" "C:\\dir\\"\n"2" "e" "f"\n' | sed -n 1p |
        gives '{"name":"1","t":"a \"b\" c \"d\"","p":"C:\\dir\\"}'
    reads '"x","t"\n"1,234.5"," NA"\n"     NA","b"\n' | gives '{"x":1234.5,"t":" NA"}' '{"x":null,"t":"b"}'
}
