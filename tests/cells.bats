#!/usr/bin/env bats
# What a table's cells are read as: numbers, dates, missing values or text.

load helper

@test "names and cells are composed" {
    printf 'cafe\314\201,n\n"Zu\314\210rich ""Z""",1\n\341\204\222\341\205\241,2\n\320\270\314\206,3\n' | json |
        gives '{"café":"Zürich \"Z\"","n":1}' '{"café":"하","n":2}' '{"café":"й","n":3}'
}

# read_as TEXT [OPTION]...: the records as JSON's arrays, which must be read without a message.
read_as() {
    printf '%b' "$1" > in.csv
    adit-import "${@:2}" in.csv 2> err | json | sed -E 's/([{,])"[a-z_]+":/\1/g; s/^\{|\}$//g'
    gives < err >&2
}

# refused TEXT MESSAGE [OPTION]...: column v keeps its text, and a tool that needs it says this.
refused() {
    printf '%b' "$1" > in.csv
    warns "$2" adit-import "${@:3}" in.csv || { cat err >&2; return 1; }
    adit-import "${@:3}" --type v=string in.csv | csv v | same - <(csv v < out)
    fails 1 "$2" topn --by v "${@:3}" in.csv
    fails 1 "$2" topn --by v out
}

@test "thousands separators of every kind" {
    for text in 'a,b\n"1,234.50","-1,234,567"\n0.25,"12,000.0"\n' \
        'a;b\n1.234,50;-1.234.567\n0,25;12000,0\n' \
        'a;b\n1 234,5;-1 234 567\n0,25;12 000\n' \
        'a;b\n1\302\240234,5;-1\302\240234\302\240567\n0,25;12\302\240000\n' \
        'a\tb\n1\342\200\257234,5\t-1\342\200\257234\342\200\257567\n0,25\t12000\n' \
        "a;b\n1'234.5;-1'234'567\n0.25;12\342\200\231000\n" \
        'a,b\n1234.5,"-12,34,567"\n0.25,12000.0\n'; do
        read_as "$text" | gives 1234.5,-1234567 0.25,12000
    done
    read_as 'a;b\n1\240234,5\240;2\n' --encoding windows-1252 | gives 1234.5,2
}

# shellcheck disable=SC2016
@test "percentages, money, brackets and exponents are numbers" {
    read_as 'p,m,e,b,x\n12.3%,"$1,234.50",3 €,(5),1e4\n-7 %,($5.00),-2 €,(7),2E3\n100%,0,€4,(12),3e2\n' |
        gives 0.123,1234.5,3,-5,10000 -0.07,-5,-2,-7,2000 1,0,4,-12,300
    read_as 'm;p\n1.234,50 €;12,5%\n1.000 €;7%\n' | gives 1234.5,0.125 1000,0.07
    read_as 'k,m\n1,"3,50 €"\n1,"12,00 €"\n' | gives 1,3.5 1,12
    read_as 'k,m\n1,₩500\n1,₩20\n' | gives 1,500 1,20
}

@test "one column proves the decimal mark for the others" {
    read_as 'r,v\n0.5,"1,200"\n1.5,987\n' | gives 0.5,1200 1.5,987
    read_as 'r\tv\n0.5\t1,200\n1.5\t987\n' | gives 0.5,1200 1.5,987
    read_as 'r\tv\n0,5\t1,200\n1,5\t987\n' | gives 0.5,1.2 1.5,987
    read_as 'r;v\n0,5;1.200\n1,5;987\n' | gives 0.5,1200 1.5,987
    read_as 'r;v\n0.5;1.200\n1.5;987\n' | gives 0.5,1.2 1.5,987
    read_as 'r;v\n1.234,5;0.5\n1,5;1,200\n' | gives 1234.5,0.5 1.5,1200
}

@test "where nothing proves the decimal mark, --decimal is asked for" {
    for text in 'k\tv\n1\t1,234\n1\t987\n' 'k,v\n1,"1,234"\n1,987\n' 'k;v\n0.5;1,234\n1;987\n'; do
        refused "$text" "'1,234' in column 'v' is ambiguous; name the decimal mark with --decimal"
        fails 1 --decimal adit-import --type v=float in.csv
        adit-import --decimal . in.csv | csv v | gives 1234 987
        adit-import -q --decimal , in.csv | csv v | gives 1.234 987
    done
    refused 'k;v\n1;1.234\n1;2.345\n' --decimal
    refused 'k\tv\n1\t1.234\n1\t987\n' --decimal
    refused 'k,v\n"1.234,5",1.234\n1,2.345\n' --decimal
    refused 'k;v\n1;1 234\n1;987\n' --decimal
    refused 'k;v\n1;1,5\n1;2.5\n' --decimal
    refused 'k;v\n1;1.234\n1;0.5\n' "'0.5' in column 'v' is no number with that --decimal" --decimal ,
    read_as 'k,v\n1,1.234\n1,987\n' | gives 1,1.234 1,987
    read_as 'k;v\n1;1,234\n1;987\n' | gives 1,1.234 1,987
    read_as 'k\tv\n1\t1.234\n1\t2.345\n' | gives 1,1.234 1,2.345
}

@test "what may be lists is not read as numbers" {
    for text in 'k,v\n0.5,"101,102,103"\n1,"104,105"\n' 'k,v\n0.5,612 045 678\n1,699 111 222\n' \
        'k,v\n1,"1,2"\n1,3\n' 'k\tv\n0.5\t1,2\n1\t3\n'; do
        refused "$text" "name the decimal mark with --decimal, and if not, use --type 'v=string'"
    done
    read_as 'k,v\n1,"1,2"\n1,3\n' --type v=float | gives 1,1.2 1,3
    read_as 'k,v\n1,"101,102,103"\n' --decimal . | gives 1,101102103
}

@test "addresses, versions, ordinals and labels are plain text" {
    read_as 'k;a;b;c\n0,5;192.168.100.200;1.10.2;(2019)\n1;10.100.200.123;2.0.1;(2020)\n' | sed -n 1p |
        gives '0.5,"192.168.100.200","1.10.2","(2019)"'
    read_as 'k,a,b,c,d,e\n1,1st,3A,1 Low,18-24,+34 612 345 678\n1,2nd,3B,2 High,25–34,+34 699 111 222\n' | sed -n 1p |
        gives '1,"1st","3A","1 Low","18-24","+34 612 345 678"'
    read_as 'k,a_id,b_id,c\n1,007,1E5,12345678901234567890\n1,007,1E5,1\n' | sed -n 1p |
        gives '1,"007","1E5","12345678901234567890"'
}

# shellcheck disable=SC2016
@test "text that looks like amounts is refused until --type asks for its numbers" {
    while read -r first second numbers; do
        refused "k,v\n1,${first/_/ }\n1,${second/_/ }\n" "--type 'v=float'"
        adit-import --type v=float in.csv | csv v | paste -sd ' ' | gives "$numbers"
    done <<< '00202 01500 202 1500
12_kg 3.5_kg 12 3.5
12mm 7mm 12 7
12sq_ft 9sq_ft 12 9
21°C -3°C 21 -3
500g 20g 500 20
EUR_5 EUR_7.5 5 7.5
US$5 US$6 5 6
$5 £6 5 6
0.5 12% 0.5 0.12'
    refused 'k,v\n1,500g\n1,2 kg\n' 'convert them to one unit'
    fails 1 'convert them to one unit' adit-import --type v=float in.csv
    { echo v,y; seq 40 | awk '{ print $1 % 9 " kg," $1 % 9 }'; } > in.csv
    for miner in gria-fit c45-train moga-cluster binarize; do
        fails 1 "in.csv:2: '1 kg' in column 'v' has a unit" $miner in.csv
    done
}

@test "a word among numbers is named, wherever it is and however often it comes" {
    refused 'k,v\n1,"1,234.5"\n1,"2,000"\n1,n.d.\n' "'n.d.' in column 'v' is not a number"
    refused 'k,v\n1,n.d.\n1,n.d.\n1,5\n' "'n.d.' in column 'v' is not a number"
    refused 'k,v\n1,<0.5\n1,<0.1\n1,1.2\n' "'<0.5' in column 'v' is not a number"
    { echo 'k;v'; yes '5;1.234' | head -n 200000 || true; echo '7;0,5'; } > in.csv
    same_at_any_thread_count 'adit-print --no-header --columns v in.csv'
    sed -n 1p out1 | gives 1234
}

@test "a bad row in many columns gets one warning" {
    { seq -s , -f 'c%g' 300; seq -s , 300; seq 300 | sed 's/.*/lost/' | paste -sd ,; seq -s , 2 301; } > in.csv
    warns "in.csv:3: 'lost' in column 'c1'" adit-import in.csv
    grep -F '300 columns' err | same - err
}

@test "more marks are missing among numbers and dates than among words" {
    for mark in . .. '\\N' None '<NA>' '#DIV/0!' '#NAME?' '#WERT!' Err:502; do
        read_as "k,n,d,w\n1,$mark,$mark,$mark\n1,2,2024-01-31,x\n1,$mark,$mark,x\n" | sed -n 1p |
            gives "1,null,null,\"$mark\""
    done
}

@test "--na matches numbers by their value" {
    read_as 'a,b,c,d\n-9999.0,-9.999e3,"-9,999",-9999.0\n1,0.5,"1,200",x\n' --na -9999 |
        gives 'null,null,null,"-9999.0"' '1,0.5,1200,"x"'
    read_as 'a,b\n"1,000",0.5\n1,1\n' --na 1,000 | gives null,0.5 1,1
    read_as 'a;b\n-9999,00;1\n0,5;2\n' --na -9999 | gives null,1 0.5,2
    printf '@relation r\n@attribute n numeric\n@data\n-9.0\n1\n' | json --na -9 | gives '{"n":null}' '{"n":1}'
}

@test "NA is a value among codes, and in quotes beside bare cells" {
    read_as 'k,v\n1,EU\n1,NA\n1,APAC\n1,?\n' | gives '1,"EU"' '1,"NA"' '1,"APAC"' 1,null
    read_as 'k,v\n1,EU\n1,NA\n' --na NA | gives '1,"EU"' 1,null
    read_as '"k","v"\n1,"EU"\n1,NA\n1,"NA"\n' | gives '1,"EU"' 1,null '1,"NA"'
    read_as 'k,v\n1,red\n1,"NA"\n' | gives '1,"red"' '1,"NA"'
    read_as '"k","v"\n"1","red"\n"1","NA"\n' | gives '1,"red"' 1,null
    for word in F FEMALE TRUE YES Oslo; do
        read_as "k,v\n1,$word\n1,NA\n" | gives "1,\"$word\"" 1,null
    done
}

@test "JSON's strings are read as cells are" {
    read_as '{"k":0.5,"a":"12","b":"\\u20ac1,200","c":"13\\/02\\/2024"}\n{"k":1,"a":"NA","b":"","c":null}\n' |
        gives '0.5,12,1200,"2024-02-13"' 1,null,null,null
    read_as '{"k":0.5,"a":"1,200"}\n' --decimal , | gives 0.5,1.2
}

@test "True and TRUE are one value, in a column, a model and a score" {
    read_as 'k,v\n1,True\n1,TRUE\n1,false\n1,FALSE\n' | gives '1,"True"' '1,"True"' '1,"false"' '1,"false"'
    { echo x,y; for _ in 1 2 3 4; do printf 'True,False\nFalse,True\n'; done; } > train.csv
    printf 'x,y\nTRUE,FALSE\nFALSE,TRUE\n' > test.csv
    c45-train train.csv | adit-predict - test.csv > out
    csv predicted < out | gives False True
    adit-eval out | csv accuracy | gives 1
}

@test "dates and times are read, in the order that their column allows" {
    read_as 'a,b,c,d,e\n03/04/2023,03/04/2023,"Apr 3, 2023",2023-04-03,6:00 PM\n13/04/2023,04/13/2023,13-Apr-23,2023-04-13 08:30,0:05\n' |
        gives '"2023-04-03","2023-03-04","2023-04-03","2023-04-03T00:00:00","18:00:00"' \
            '"2023-04-13","2023-04-13","2023-04-13","2023-04-13T08:30:00","00:05:00"'
    adit-import --type a=string in.csv | csv a | gives 03/04/2023 13/04/2023
    read_as 'k,v\n1,01/01/2020\n1,01/01/2021\n' | gives '1,"2020-01-01"' '1,"2021-01-01"'
    refused 'k,v\n1,03/04/2023\n1,05/04/2023\n' 'with --date-order'
    adit-import --date-order mdy in.csv | csv v | gives 2023-03-04 2023-05-04
    topn -n 1 --by k in.csv | csv v | gives 03/04/2023
    refused 'k,v\n1,13/04/2023\n1,04/13/2023\n' "'04/13/2023' in column 'v' is not in the order"
    refused 'k,v\n1,04/13/2023\n1,13/04/2023\n' "'13/04/2023' in column 'v' is not in the order"
    refused 'k,v\n1,13/04/2023\n' "'13/04/2023' in column 'v' is not in the order" --date-order mdy
    for other in 2023-02-30 45000 12:30 soon; do
        refused "k,v\n1,2023-01-30\n1,$other\n1,2023-03-30\n" "'$other' in column 'v' is not a date"
    done
    fails 2 'dmy, mdy or ymd' adit-import --date-order dym in.csv
}

@test "a model reads new dates in the order that it was trained with" {
    { echo day,y; seq 28 | awk '{ printf "%02d/01/2023,%d\n", $1, 2 * $1 }'; } > train.csv
    printf 'day\n01/02/2023\n' > new.csv
    gria-fit -q train.csv | adit-predict - new.csv | csv predicted | xargs printf '%.2f\n' | gives 64.00
}

@test "a model reads a few new rows as it read its own, or refuses them" {
    { echo 'r;x;y'; seq 40 | awk '{ printf "0,5;%d.000;%s\n", 2 * $1, ($1 > 20 ? "high" : "low") }'; } > train.csv
    c45-train -q train.csv > tree.adit
    adit-predict tree.adit <(printf 'r;x\n0,5;70.000\n') | csv predicted | gives high
    fails 1 --decimal adit-predict tree.adit <(printf 'r;x\n1;70.000\n') -o out
    adit-predict -q tree.adit <(printf 'r;x\n1;#DIV/0!\n') | csv probability | gives 0.5
    { echo x,y; for _ in 1 2 3 4; do printf '10%%,a\n20%%,b\n'; done; } > train.csv
    c45-train --type x=string train.csv | adit-predict - <(printf 'k,x\n1,20%%\n') | csv predicted | gives b
}

@test "seasons are no months" {
    printf 'n,season\n1,2008-09\n1,2009-10\n2,2012-13\n' | adit-import 2> err | csv season | gives 2008-09 2009-10 2012-13
    gives < err
    printf 'n,month\n1,2008-09\n1,2008-10\n' | csv month | gives 2008-09-01 2008-10-01
}
