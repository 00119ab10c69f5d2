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

@test "thousands separators are read where a column's own cells prove them" {
    for text in 'a,b\n"1,234.50","-1,234,567"\n0.25,"12,000.0"\n' \
        'a;b\n1.234,50;-1.234.567\n0,25;12000,0\n' \
        'a;b\n1 234,5;-1 234 567\n0,25;12 000,0\n' \
        'a;b\n1\302\240234,5;-1\302\240234\302\240567\n0,25;12\302\240000\n' \
        'a\tb\n1\342\200\257234,5\t-1\342\200\257234\342\200\257567\n0,25\t12000\n' \
        "a;b\n1'234.5;-1'234'567\n0.25;12\342\200\231000\n" \
        'a,b\n1234.5,"-12,34,567"\n0.25,12000.0\n'; do
        reads "$text" | gives '{"a":1234.5,"b":-1234567}' '{"a":0.25,"b":12000}'
    done
    reads 'a;b\n0,5;0.5\n1.200;1,200\n' | gives '{"a":0.5,"b":0.5}' '{"a":1200,"b":1200}'
    reads 'a;b\n1\240234,5\240;2\n' --encoding windows-1252 | gives '{"a":1234.5,"b":2}'
    reads '"1,234.5","2,000.5"\n3.5,4\n' | gives '{"1":1234.5,"2":2000.5}' '{"1":3.5,"2":4}'
}

@test "--decimal settles a mark that could be either" {
    doubts 'a\tb\n1,234\t1\n987\t2\n' ":2: '1,234' in column 'a' is ambiguous" |
        gives '{"a":"1,234","b":1}' '{"a":"987","b":2}'
    fails 1 '--decimal' adit-import --type a=float in.csv
    adit-import --decimal . in.csv | csv a | gives 1234 987
    adit-import --decimal , in.csv | csv a | gives 1.234 987
    doubts 'a;b\n1.234;1\n987;2\n' 'might separate thousands' | gives '{"a":1.234,"b":1}' '{"a":987,"b":2}'
    reads 'a;b\n1.234;1\n987;2\n' --decimal , | gives '{"a":1234,"b":1}' '{"a":987,"b":2}'
    reads 'a;b\n1.234;1\n987;2\n' --decimal . | gives '{"a":1.234,"b":1}' '{"a":987,"b":2}'
    doubts 'a;b\n1,5;0.5\n2,5;1.5\n' --decimal | head -n 1 | gives '{"a":"1,5","b":0.5}'
    reads 'a;b\n1.234.567;1 234\n2.345.678;5 678\n' --decimal , | sed -n 1p | gives '{"a":1234567,"b":1234}'
    doubts 'a;b\n1.234;1\n0.5;2\n' "'0.5' in column 'a' is no number with --decimal ," --decimal , |
        head -n 1 | gives '{"a":"1.234","b":1}'
}

@test "one column never makes thousands of another's fractions" {
    for text in 'm;v\n10.2020;1,059\n11.2020;1,079\n' 'm\tv\n1.1\t1,059\n1.2\t1,079\n'; do
        doubts "$text" "'1,059' in column 'v' is ambiguous" > /dev/null
        json out | grep -c '"v":"1,0[57]9"' | gives 2
    done
    for text in 'v,w\n1.250,3.645.000\n2.125,1.472.000\n' 'v,w\n1.250,5.100\n2.125,5.100.200\n' \
        'v;w\n1.250;1,2\n2.125;3\n' 'v;w\n1.250;1.234,5\n2.125;2,5\n'; do
        doubts "$text" --decimal > /dev/null
        csv v < out | gives 1.25 2.125
    done
    reads 'v;w\n1,250;1,234.5\n2,125;2,000.5\n' | sed -n 1p | gives '{"v":1.25,"w":1234.5}'
}

@test "whole numbers in groups stay text, and the user is told" {
    for cells in '612 045 678\n699 111 222' '+34 612 345 678\n51 824 753 556' '12 105 200\n7 300\n45' \
        '99,100,200\n12,105\n101,102' '1,234,567\n2,000' "5'100\n6'200" \
        '612\302\240045\302\240678\n699\302\240111\302\240222'; do
        doubts "k\tv\n$(printf '%b\n' "$cells" | sed 's/^/a\t/')\n" "--type 'v=string'" > /dev/null
        json out | sed 's/.*"v":"\(.*\)"}/\1/' | gives "$(printf '%b' "$cells")"
    done
    doubts 'id,v\n1 234,1\n12 345,2\n' --decimal | sed -n 1p | gives '{"id":"1 234","v":1}'
    reads 'k,v\na,"12,345,678,901,234,567,890"\nb,"1,000"\n' --decimal . | sed -n 1p |
        gives '{"k":"a","v":"12,345,678,901,234,567,890"}'
    warns ambiguous adit-import in.csv
    reads 'k,v\na,35 249 674\nb,39 120 124\nc,25 52 164\n' > /dev/null
}

@test "the order of the rows changes no type and no warning" {
    { echo 'a;b'; yes '1.234;5' | head -n 200000 || true; printf '0,5;7\n'; } > in.csv
    same_at_any_thread_count 'adit-import -q in.csv | adit-print --no-header --columns a'
    sed -n 1p out1 | gives 1234
    { yes 'a,pending' | head -n 70 || true; yes 'a,"1,101.50"' | head -n 500 || true; } > rows
    for order in cat tac; do
        doubts "k,v\n$($order rows)\n" "'pending' in column 'v' is not a number" > /dev/null
    done
}

@test "addresses, dates, versions and lists stay text" {
    for options in '' '--decimal ,'; do
        # shellcheck disable=SC2086
        reads 'x;ip;day;v\n1.234,5;192.168.100.200;1.2.2020;1.10.2\n2,5;10.100.200.123;11.12.2020;2.0.1\n' $options |
            sed -n 2p | gives '{"x":2.5,"ip":"10.100.200.123","day":"11.12.2020","v":"2.0.1"}'
    done
    doubts 'x;v\n1.234,5;1.100.200\n2,5;2.300.100\n' --decimal | sed -n 1p | gives '{"x":1234.5,"v":"1.100.200"}'
    lists='x,ids\n"1,234.5","101,102,103"\n2.5,"104,105,106"\n'
    doubts "$lists" --decimal | sed -n 1p | gives '{"x":1234.5,"ids":"101,102,103"}'
    reads "$lists" --decimal . | sed -n 1p | gives '{"x":1234.5,"ids":101102103}'
    reads "$lists" --type ids=string | sed -n 1p | gives '{"x":1234.5,"ids":"101,102,103"}'
    doubts 'x,phone\n1,555 123 456\n' ambiguous | gives '{"x":1,"phone":"555 123 456"}'
}

@test "blanks in a lone column may separate thousands" {
    doubts 'x\n1 234,5\n2 345,6\n' '--separator tab' --decimal , > /dev/null
    reads 'x\n1 234,5\n2 345,6\n' --separator tab | gives '{"x":1234.5}' '{"x":2345.6}'
}

@test "a word among grouped numbers is named" {
    printf 'a,b\nx,"1,234.5"\ny,"2,000"\nz,n.d.\n' > in.csv
    fails 1 ":4: 'n.d.' in column 'b' is not a number" topn --by b in.csv
}

@test "percentages and money are text until --type says otherwise" {
    # shellcheck disable=SC2016
    amounts='n,p,m\n1,12.3%,"$1,234.50"\n2,-7 %,($5.00)\n3,100%,-2 \342\202\254\n'
    doubts "$amounts" "'12.3%' in column 'p' is text, as a percentage" | sed -n 3p |
        gives '{"n":3,"p":"100%","m":"-2 €"}'
    reads "$amounts" --type p=float --type m=float |
        gives '{"n":1,"p":0.123,"m":1234.5}' '{"n":2,"p":-0.07,"m":-5}' '{"n":3,"p":1,"m":-2}'
    reads 'n;m\n1;1.234,50 \342\202\254\n2;1.000 \342\202\254\n' --type m=float |
        gives '{"n":1,"m":1234.5}' '{"n":2,"m":1000}'
    printf 'n,p\n1,0.5\n2,12%%\n3,0.25\n' > in.csv
    fails 1 "--type 'p=float'" topn --by p in.csv
    reads 'k;v\na;12,5%\nb;7%\n' --type v=float | gives '{"k":"a","v":0.125}' '{"k":"b","v":0.07}'
    reads 'k,year\na,(2019)\nb,(2020)\n' | sed -n 1p | gives '{"k":"a","year":"(2019)"}'
    doubts 'k,v\na,(5)\nb,3\n' "--type 'v=float'" > /dev/null
    for cell in '5 EUR' '$ -'; do
        fails 1 'say so with --na' adit-import --type v=float <(printf 'k,v\na,%s\n' "$cell")
    done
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
