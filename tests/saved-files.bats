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
    doubts 'x\n1 234,5\n2 345,6\n' '--separator tab' --decimal , > /dev/null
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

# odd TEXT KIND LINES: the warning names the lines, and the table is clean without them.
odd() {
    doubts "$1" "if the table has $2 here, leave them out with --skip $3" > /dev/null
    grep -q -- "--skip $3\$" err
    reads "$1" --skip "$3" > /dev/null
    adit-import --skip "$3" in.csv | csv | gives g1,1.5,2,3,4 g2,5,6,7,8 g3,2,1,0,9
}

ROWS='g1,1.5,2,3,4\ng2,5,6,7,8\ng3,2,1,0,9\n'

@test "units and further headings under the header are named, with the lines to skip" {
    headings='units or more headings'
    odd "gene,a,b,c,d\n,mg,h,,%\n$ROWS" "$headings" 2
    run -1 binarize in.csv
    [[ ${lines[-1]} == *":2: 'mg' in column 'a' is not a number; "*'--skip 2'* ]]
    odd ",A,A,B,B\n,x,y,x,y\ngene,,,,\n$ROWS" "$headings" 2-3
    odd "group,A,A,B,B\nrep,1,2,1,2\n$ROWS" "$headings" 2
    odd ",a,b,c,d\ngene,,,,\n$ROWS" "$headings" 2
    odd ",Sales,,Cost,\nname,2019,2020,2019,2020\n$ROWS" "$headings" 2
    reads ",Control,,Treated,\ngene,a,b,c,d\n$ROWS" --skip 1 | sed -n 1p |
        gives '{"gene":"g1","a":1.5,"b":2,"c":3,"d":4}'
    reads 'a b\nmg h\ng1 1 2\ng2 3 4\n' --skip 2 | sed -n 1p | gives '{"name":"g1","a":1,"b":2}'
}

@test "totals and notes under the table are named, with the lines to skip" {
    odd "gene,a,b,c,d\n${ROWS}Total,8.5,9,10,21\n" totals 5
    odd "gene,a,b,c,d\n$ROWS,8.5,9,10,21\n" totals 5
    odd "gene,a,b,c,d\n${ROWS}Sum,8.5,9,10,21\nMean,2.8,3,3.3,7\n" totals 5-6
    odd "gene,a,b,c,d\n$ROWS,,,,\nSource: our lab,,,,\nn=3,,,,\n" notes 6-7
    odd "gene,a,b,c,d\n${ROWS}TOTAL:,,,,21\n* a note,,,,\n" 'totals and notes' 5-6
    printf '%b' "gene,a,b,c,d\n$ROWS\nSource: our lab\nSee text, above\n" > in.csv
    fails 1 '--skip 6, or all from here with 6-' adit-import in.csv
    adit-import --skip 6- < <(cat in.csv) | csv gene | gives g1 g2 g3
}

@test "a row of sums is found after many rows" {
    seq 300000 | awk '{ print "r" $1 "," $1 % 5 + 1; b += $1 % 5 + 1 } END { print "," b }' > in.csv
    warns '--skip 300001' adit-import --no-header in.csv
    adit-import --no-header --skip 2-299999,300001 in.csv 2> err | csv | gives r1,2 r300000,1
    gives < err
}

@test "ordinary first and last rows get no warning" {
    reads 'gene,ctl,ctl,trt,trt\ng1,0,0,0,0\ng2,1.5,2,3,4\n' > /dev/null
    reads 'gene,a,b\ng1,NA,NA\ng2,1,2\ng3,,\n' > /dev/null
    reads 'kind,a\nAML,1\nALL,2\n' > /dev/null
    reads 'a,b\n1,1\n1,1\n2,2\n' > /dev/null
    reads 'name,x\nA,1\nB,2\nNew York,\n' > /dev/null
    reads 'name,x,y\nAl,,\nB,2,3\nC,3,4\n' > /dev/null
    reads 'k,a,a,b,b\nx,0,1,0,1\ny,1,1,0,0\nz,0,0,1,0\n' > /dev/null
    reads "k,v\n$(seq 300 -1 1 | awk '{ print "c" $1 "," int(1e7 / $1 ^ 2) }')\n" > /dev/null
    for base in 1 0.3; do
        reads "k,v\n$(seq 20 | awk -v base=$base '{ print "d" $1 "," base * 2 ^ $1 }')\n" > /dev/null
    done
}

@test "--skip takes lines from 1, of tables" {
    for lines in 0 x 3-2 -2 '2,' ''; do
        fails 2 'such as 2 or 2-3,40-' adit-import --skip "$lines" /dev/null
    done
    fails 2 'takes no --skip' adit-import --from arff --skip 2 /dev/null
    printf 'a,b\nmg,h\n1,2\n' > in.csv
    warns 'out of each of the 2 files' adit-import --skip 2 in.csv in.csv
    csv < out | gives 1,2 1,2
    printf 'a,b\nx,1\nTotal,1\n' > total.csv
    warns 'import this file alone, and leave them out with --skip 3' adit-import total.csv total.csv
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

@test "pandas' numbers for columns without names are doubted" {
    doubts '0,1,2\n1.5,2,3\n' '--header' | gives '{"1":0,"2":1,"3":2}' '{"1":1.5,"2":2,"3":3}'
    reads '0,1,2\n1.5,2,3\n' --header | gives '{"0":1.5,"1":2,"2":3}'
}
