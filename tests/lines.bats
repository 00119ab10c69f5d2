#!/usr/bin/env bats
# Which lines of a table are its records.

load helper

ROWS='g1,1.5,2,3,4\ng2,5,6,7,8\ng3,2,1,0,9\n'

# leaves_out LINES TEXT [OPTION]...: the table as CSV, which must be read with this one note.
leaves_out() {
    printf '%b' "$2" > in.csv
    adit-import "${@:3}" in.csv 2> err | adit-print --format csv
    sed 's/.*in.csv: left out lines\? //; s/; if any.*//' err | gives "$1" >&2
}

# cleans LINES TEXT [HEADER]: the text gives ROWS as numbers.
cleans() {
    leaves_out "$1" "$2" | gives "${3:-gene,a,b,c,d}" g1,1.5,2,3,4 g2,5,6,7,8 g3,2,1,0,9
    adit-import -q in.csv | adit-info | awk '/^  (string|float|int) / { print $1 }' | xargs | gives 'string float int int int'
}

# keeps COUNT TEXT [OPTION]...: it has so many records, and no line is left out.
keeps() {
    printf '%b' "$2" > in.csv
    adit-import "${@:3}" in.csv 2> err | adit-info --count | gives "$1"
    run -1 grep 'left out' err
}

@test "one note names all the lines that are left out" {
    cleans '1 (title), 2 (comment), 4 (units or headings), 8 (totals), 10-11 (footnote)' \
        "Doses\n# by the lab\ngene,a,b,c,d\n,mg,h,,%\n${ROWS}Total,8.5,9,10,21\n\nSource: our lab\nSee text, above\n"
    cleans '4 (comment)' 'gene,a,b,c,d\ng1,1.5,2,3,4\ng2,5,6,7,8\n# late\ng3,2,1,0,9\n'
}

@test "units and further headings are left out" {
    cleans '2 (units or headings)' "gene,a,b,c,d\nsymbol,mg,h,m2,%\n$ROWS"
    cleans '2 (units or headings)' "gene,a,b,c,d\nUnit,mg,mg,mg,mg\n$ROWS"
    cleans '2 (units or headings)' "gene,a,b,c,d\n-,mg,mg,mg,mg\n$ROWS"
    leaves_out '1 (title), 3 (units or headings)' 'Rain\nk,v\n,mm\nx,1\ny,2\n' | gives k,v x,1 y,2
    leaves_out '2 (units or headings)' 'x,y\nm,m\n1,2\n5,3\n' | gives x,y 1,2 5,3
    cleans '2-3 (units or headings)' "gene,a,b,c,d\n,mg,h,s,K\n,mean,mean,max,max\n$ROWS"
    cleans '1 (units or headings)' ",2021,2022,2023,2024\ngene,a,b,c,d\n$ROWS"
    cleans '1 (units or headings)' ",Control,,Treated,\ngene,a,b,c,d\n$ROWS"
    cleans '2 (units or headings)' ",a,b,c,d\n,mg,h,s,K\n$ROWS" name,a,b,c,d
    leaves_out '1 (title), 3 (units or headings)' 'logger,7,v2,hourly\nat,heat\nTS,C\n1,4.5\n2,5.5\n' |
        gives at,heat 1,4.5 2,5.5
    leaves_out '2-3 (units or headings)' 'Q1,Q2\nTea?,Why?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\nno,cost\n' |
        gives Q1,Q2 no,cost
}

@test "a header of several rows gives joined names" {
    for header in ',A,A,B,B\ngene,x,y,x,y' ',A,,B,\ngene,x,y,x,y' ',A,A,B,B\n,x,y,x,y\ngene,,,,'; do
        keeps 3 "$header\n$ROWS"
        adit-print --format csv in.csv | sed -n 1,2p | gives 'gene,A x,A y,B x,B y' g1,1.5,2,3,4
    done
    keeps 3 ",A,,B,\ngene,2019,2020,2019,2020\n$ROWS"
    adit-print --format csv in.csv | sed -n 1p | gives 'gene,A 2019,A 2020,B 2019,B 2020'
}

@test "a first record of words or gaps is no heading" {
    keeps 4 "gene,a,b,c,d\ng0,low,high,low,low\n$ROWS"
    keeps 3 'who,a,b\nAnn,absent,absent\nBob,1,2\nCy,3,4\n'
    keeps 4 ",a,b,c,d\nACTB,,,,\n$ROWS"
    keeps 3 'k,a,a,b,b\nx,1,2,1,2\ny,1,1,0,0\nz,1,2,1,2\n'
    keeps 4 "ACTB,,,,\n$ROWS" --no-header
}

@test "PCL's weights are neither a gene nor a sample" {
    printf 'YORF\tNAME\tGWEIGHT\ts1\ts2\nEWEIGHT\t\t\t1\t1\nY1\tx\t1\t0.5\t2\nY2\ty\t1\t4\t3\n' > in.pcl
    binarize -q in.pcl | csv name,values | gives 'Y1,"0.5,2"' 'Y2,"4,3"'
}

@test "files that were joined by cat read as one" {
    for start in '' '\357\273\277'; do
        cleans '4 (the header again)' \
            "$start"'gene,a,b,c,d\ng1,1.5,2,3,4\ng2,5,6,7,8\n'"$start"'"gene","a","b","c","d"\ng3,2,1,0,9\n'
        keeps 2 "${start}1,2\n${start}3,4\n"
        json in.csv | gives '{"1":1,"2":2}' '{"1":3,"2":4}'
    done
    leaves_out '4 (the header again)' 'a b\nr1 1 2\nr2 3 4\na b\nr3 5 6\n' | gives name,a,b r1,1,2 r2,3,4 r3,5,6
    leaves_out '1, 6 (title), 7 (the header again), 5 (footnote)' 'May\nk,v\nx,1\ny,2\n* late\nJune\nk,v\nz,3\n' |
        gives k,v x,1 y,2 z,3
    leaves_out '1 (comment), 5 (the header again)' '# made today\nk,v\nx,1\ny,\nk,v\nz,2\n' | gives k,v x,1 y, z,2
    keeps 3 'word\nthe\nword\nis\n' --header
    keeps 4 'yes,no\nyes,yes\nno,no\nyes,no\nno,yes\n' --header
}

@test "totals and averages are left out where the label and the arithmetic agree" {
    for row in Total,8.5,9,10,21 ,8.5,9,10,21 TOTAL:,,,,21 'Grand Total,8.5,9,10,7' All,8.5,9,10,21 \
        Mean,2.8,3,3.3,7 ,2.83,3,3.33,7 Summe,8.5,9,10,21; do
        cleans '5 (totals)' "gene,a,b,c,d\n$ROWS$row\n"
    done
    cleans '2 (totals)' "gene,a,b,c,d\nTotal,8.5,9,10,21\n$ROWS"
    cleans '5-7 (totals)' "gene,a,b,c,d\n${ROWS}Sum,8.5,9,10,21\nMean,2.8,3,3.3,7\nMedian,2,2,3,8\n"
    leaves_out '5 (totals)' 'year,v\n2021,4\n2022,5\n2023,7\n,16\n' | gives year,v 2021,4 2022,5 2023,7
    leaves_out '4 (totals)' 'k;v\nx;900,5\ny;1.200\nGesamt;2.100,5\n' | gives k,v x,900.5 y,1200
    leaves_out '4 (totals)' 'k,v,rate\nx,10.3,0.2\ny,20.3,0.6\nTotal,30.5,0.47\n' | gives k,v,rate x,10.3,0.2 y,20.3,0.6
}

@test "subtotals are left out at any depth, above or below their rows" {
    leaves_out '4, 6-7, 10-12 (totals)' \
        'r,c,v\nN,a,1\nN,a,2\nN,a Total,3\nN,b,4\nN,b Total,4\nN Total,,7\nS,a,5\nS,a,6\nS,a Total,11\nS Total,,11\nGrand Total,,18\n' |
        gives r,c,v N,a,1 N,a,2 N,b,4 S,a,5 S,a,6
    leaves_out '2-3, 6 (totals)' 'k,v\nTotal,17\nTotal N,3\na,1\nb,2\nTotal S,14\nc,5\nd,9\n' | gives k,v a,1 b,2 c,5 d,9
    leaves_out '4, 7 (totals)' 'y,sex,n\n2020,f,5\n2020,m,6\n2020,Total,11\n2021,f,7\n2021,m,9\n2021,Total,16\n' |
        gives y,sex,n 2020,f,5 2020,m,6 2021,f,7 2021,m,9
}

@test "a sum by chance is a record, and so is a row that is merely called Total" {
    keeps 3 'k,a,b\nx,1,2\ny,2,3\nz,3,5\n'
    keeps 4 'firm,sales\nBP,250\nShell,300\nTotal,210\nEni,90\n'
    keeps 2 'firm,rank\nBP,5\nTotal,5\n'
    keeps 3 'k,a,b\nx,0,0\ny,0,0\nTotal,0,0\n'
    keeps 3 'k,v\nx,1\ny,3\n,2\n'
    keeps 6 'rating,n\npoor,1\ngood,5\naverage,3\naverage,9\ngood,2\naverage,1\n'
    keeps 3 'who,n\nAnn,1\nBob,5\nMax,5\n'
    leaves_out '7 (totals)' 'k,v\nx,1\n,5\ny,30\n,7\n,2\n,45\n' | gives k,v x,1 ,5 y,30 ,7 ,2
}

@test "totals are found anywhere in a large pipe, on any number of threads" {
    seq 300000 | awk 'BEGIN { print "k,v" } { print "r" $1 "," $1 % 5; part += $1 % 5 }
        $1 % 30000 == 0 { print "Subtotal," part; all += part; part = 0 } END { print "," all }' > in.csv
    same_at_any_thread_count 'cat in.csv | adit-import 2> err | adit-print --format csv'
    grep '^[kr]' in.csv | same - out1
    grep -F 'lines 30002, 60003, 90004, 120005, 150006, 180007 and 5 more (totals)' err
}

@test "footnotes are left out, and last rows without values are not" {
    cleans '6-7 (footnote)' "gene,a,b,c,d\n$ROWS,,,,\nprovisional,,,,\nn=3,,,,\n"
    cleans '5 (footnote)' "gene,a,b,c,d\n${ROWS}Source:,our lab,,,\n"
    cleans '5 (totals), 6 (footnote)' "gene,a,b,c,d\n${ROWS}Total,8.5,9,10,21\nprovisional\n"
    keeps 4 "gene,a,b,c,d\n${ROWS}New York,,,,\n"
    keeps 2 'text,stars\nThis one was really very good,5\nThat one was not so good,\n'
    keeps 5 "gene,a,b,c,d\n\nSource: none,,,,\n${ROWS}g4,,,,\n"
    fails 1 ':5: 1 field' adit-import <(printf '%b' "gene,a,b,c,d\n${ROWS}g4")
    fails 1 ':3: 1 field' adit-import <(printf 'k,v\nx,1\nNote: see below\ny,2\nz,3\n')
}

@test "footnotes that fit the table are left out" {
    leaves_out '5 (footnote)' 'x\n1\n2\n5\nSource: us\n' | gives x 1 2 5
    leaves_out '6 (footnote)' 'x\n1\n2\n5\n\nprovisional\n' | gives x 1 2 5
    cleans '6 (footnote)' "gene,a,b,c,d\n$ROWS\nMeans of three, rounded, in mg, by day, see text\n"
    leaves_out '4 (footnote)' 'k,v\nx,1\ny,2\nSource: Eurostat, 2020\n' | gives k,v x,1 y,2
    leaves_out '4 (footnote)' 'k,v\nx,red\ny,blue\nSource: Eurostat, own sums\n' | gives k,v x,red y,blue
    keeps 3 'k,v\nChannel: mail,1\nMedium: print,2\nSource: web,5\n'
    keeps 3 'k,v\nx,1\ny,2\n*z,5\n'
    keeps 3 'k,v\nx,1\ny,2\nz,absent\n'
    keeps 3 'text\ngood\nbad\nNote: fine\n'
}

@test "an empty margin at the left is no column" {
    cleans '1 (title), 6 (totals), 8 (footnote)' \
        ',Doses,,,,\n,gene,a,b,c,d\n,g1,1.5,2,3,4\n,g2,5,6,7,8\n,g3,2,1,0,9\n,Total,8.5,9,10,21\n,,,,,\n,provisional,,,,\n'
    binarize -q in.csv | csv name | gives g1 g2 g3
    printf ',,a,b\n,x,1,2\n,y,3,5\n' | adit-print -f csv | gives name,a,b x,1,2 y,3,5
    { echo ,k,v; seq 300 | sed 's/.*/,r&,1/'; echo late,z,1; } | adit-print -f csv | tail -n 1 | gives late,z,1
}

@test "one word over the numbers may be a unit or a value, so a miner asks" {
    keeps 4 'town,height\nname,m\nUlm,3\nKiel,4\nBonn,7\n'
    fails 1 "in.csv:2: 'm' in column 'height'" binarize in.csv
    fails 1 'leave that out with --skip' gria-fit in.csv
}

@test "a last row of sums needs no label behind an index" {
    leaves_out '5 (totals)' ',k,v\n0,x,1\n1,y,3\n2,z,3\n3,,7\n' | gives name,k,v 0,x,1 1,y,3 2,z,3
    leaves_out '5 (totals)' '"","k","v"\n"1","x",1\n"2","y",3\n"3","z",3\n"4",NA,7\n' | gives name,k,v 1,x,1 2,y,3 3,z,3
    leaves_out '5 (totals)' ',a,b\n0,1,2\n1,3,4\n2,3,3\n0,7,9\n' | gives name,a,b 0,1,2 1,3,4 2,3,3
    keeps 4 ',a,b\n0,1,2\n1,3,4\n2,3,3\n3,7,8\n'
    keeps 4 ',k,v\n0,x,1\n1,y,3\n2,z,3\n3,w,7\n'
    keeps 4 ',v\n0,1\n1,2\n2,3\n3,6\n'
    keeps 4 ',k,v\n0,x,1\n1,y,3\n2,z,3\n3,,7\n' --keep-lines 5
}

@test "a last row that joins the words above it and sums the numbers is a total" {
    leaves_out '5 (totals)' ',k,v\n0,x,1\n1,y,3\n2,z,3\n3,xyz,7\n' | gives name,k,v 0,x,1 1,y,3 2,z,3
    leaves_out '5 (totals)' 'v,ok,k\n1,True,Ulm\n3,True,\n3,False,Ulm\n7,2,UlmUlm\n' |
        gives v,ok,k 1,True,Ulm 3,True, 3,False,Ulm
    keeps 4 'k,v\nx,1\ny,3\nz,3\nxyz,8\n'
    keeps 4 'k,v\nA,1\nB,3\nO,3\nAB,7\n'
    keeps 4 'k,v\nx,1\ny,3\nz,3\nxyz,7\n' --keep-lines 5
}

@test "a bound, or a word that recurs in its column, proves a first record" {
    for row in '<0.5,<0.1' '< 0.5,ND' '≥9,high'; do
        keeps 4 "site,lead,zinc\nUlm,$row\nKiel,1.2,3\nBonn,2.2,4\nGera,0.9,5\n"
    done
    keeps 5 'site,lead,zinc\nUlm,BDL,low\nKiel,1.2,3\nBonn,BDL,4\nGera,1,5\nHof,2,6\n'
    keeps 5 'site,lead,zinc\nUlm,BDL,low\nKiel,1.2,3\nBonn,BDL,low\nGera,1,5\nHof,2,6\n'
    keeps 3 'cost,doors,seats,class\ntop,5more,more,ok\nlow,2,2,bad\nmid,3,4,ok\n'
    leaves_out '2 (units or headings), 5-6 (the header again)' 'k,a,b\n,mg,h\nx,1,2\ny,3,4\nk,a,b\n,mg,h\nz,5,6\n' |
        gives k,a,b x,1,2 y,3,4 z,5,6
}

@test "a last row as wide as the table is a footnote only if it starts like one" {
    for name in 'Star Wars: A New Hope' 'Case 12: follow-up' 'The Lord of the Rings'; do
        keeps 4 "gene,a,b,c,d\n$ROWS$name,,,,\n"
    done
    for note in 'Source: our lab' 'NOTES: none' '* estimated'; do
        cleans '5 (footnote)' "gene,a,b,c,d\n$ROWS$note,,,,\n"
    done
}

@test "a mean amid the records needs more than one number" {
    keeps 4 'rating,stars\nGood,4\nPoor,2\nAverage,3\nGreat,5\n'
    keeps 4 'type,n\nAML,1\nCLL,3\nALL,4\nCML,9\n'
    leaves_out '6 (totals)' 'k,n\nGood,4\nPoor,2\nAverage,3\nGreat,5\nTotal,14\n' | gives k,n Good,4 Poor,2 Average,3 Great,5
    leaves_out '4, 7 (totals)' 'k,n\na,4\nb,2\nN Average,3\nc,5\nd,9\nS Average,7\n' | gives k,n a,4 b,2 c,5 d,9
    leaves_out '4-5 (totals)' 'k,n\na,4\nb,2\nAverage,3\nSD,1.4\n' | gives k,n a,4 b,2
}

@test "statistics after a last total or mean go with it" {
    for name in 'Std Dev' 'St. Dev.' 'Standard deviation' Minimum Maximum N Variance; do
        cleans '5-7 (totals)' "gene,a,b,c,d\n${ROWS}Average,2.8,3,3.3,7\n$name,2,3,4,3\nMedian,2,2,3,8\n"
        keeps 4 "gene,a,b,c,d\n$ROWS$name,2,3,4,3\n"
    done
    leaves_out '4 (totals)' 'r,c,v\nS,a,1\nS,b,2\nS Total,,3\nN,a,5\n' | gives r,c,v S,a,1 S,b,2 N,a,5
}

@test "--keep-lines makes records of lines that would be left out" {
    text="gene,a,b,c,d\n,mg,h,s,K\n${ROWS}Total,8.5,9,10,21\nSource: us,,,,\n"
    keeps 6 "$text" --keep-lines 2,6-
    warns 'name it with --keep-lines' adit-import in.csv
    leaves_out '2 (units or headings), 7 (footnote)' "$text" --keep-lines 6 | tail -n 1 | gives Total,8.5,9,10,21
    keeps 3 'k,v\nx,1\nk,v\ny,2\n' --keep-lines 3
    keeps 3 '# x,1\ny,2\nz,3\n' --keep-lines 1 --no-header
    fails 1 ':1: --keep-lines names this line' adit-import --keep-lines 1 <(printf 'Rain,,\nk,a,b\nx,1,2\ny,3,4\n')
    fails 1 ':3: 1 field' adit-import --keep-lines 3 <(printf 'k,v\nx,1\n# late\ny,2\n')
}

@test "htseq-count's first gene is a record, whatever its name" {
    { printf 'aaeA\t12\n'; seq 30000 | sed 's/.*/b&\t7/'; } > genes
    fails 1 'could be the header or a record' adit-import genes
    printf '__no_feature\t90\n' | cat genes - | binarize -q | adit-info --count | gives 30001
}

@test "one name over cells with a blank is not split unasked" {
    fails 1 '--separator tab or --separator blanks' adit-import <(printf 'weight\n12 kg\n9 kg\n')
    printf 'weight\n12 kg\n9 kg\n' | adit-print --separator tab --format csv | gives weight '12 kg' '9 kg'
    printf '"x"\n"1" "a"\n"2" "b"\n' | adit-print --format csv | gives name,x 1,a 2,b
}

@test "a cell too many is refused, though it be empty" {
    fails 1 ':3: 4 fields, where the table has 3' adit-import <(printf 'k,cost,note\nx,5,new\ny,1,500,\nz,7,\n')
    keeps 2 'k,v\nx,1,\ny,2,\n'
}

@test "a quote that would swallow rows is refused" {
    fails 1 ':3: a quote opens here and closes on line 4' adit-import <(printf 'k,by,is\nx,Ann,ok\ny,",ok\nz,",bad\n')
    fails 1 ':2: a quote opens here and closes on line 4' adit-import <(printf 'n,part\n1,"big pipe\n2,tap\n3,hose 12"\n')
    keeps 2 'n,address\n1,"12 High St\nLondon, UK"\n2,Leeds\n'
}

@test "a first line that could be the header or a record is asked about" {
    for text in 'red,big\nblue,big\nred,small\n' 'a,x\nb,y\na,x\nb,y\n' 'u1,p7\nu2,p9\n' 'Ann,30\nBob,25\n' \
        '0,1,2\n1.5,2,3\n' 'dose,10,1,0.1\nAnn,3,4,2\n' '2019,2020\n5,7\n'; do
        printf '%b' "$text" > in.csv
        fails 1 ':1: this line could be the header or a record; say which with --header or --no-header' adit-import in.csv
        adit-import --no-header in.csv | adit-info --count | gives "$(wc -l < in.csv)"
    done
}

@test "a first line that shows what it is needs no option" {
    keeps 2 'colour,size\nred,big\nblue,big\n'
    keeps 2 'country,2019,2020\nChad,5,7\nPeru,1,2\n'
    keeps 2 'gene,0,6\nACTB,5,7\nMYC,1,2\n'
    keeps 3 '5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,other\n'
    keeps 2 'g1,4,9\ng2,1,2\n'
    keeps 2 'A1BG\t12\nACTB\t0\n'
    keeps 2 '2024-01-01,5\n2024-01-02,7\n'
    keeps 2 '1,Ann,30\n2,Bob,25\n'
}

@test "in a table of one column, a pair of quotes is a missing value" {
    printf 'x\n1\n""\n\n3\n' | json | gives '{"x":1}' '{"x":null}' '{"x":3}'
}

@test "the apostrophe that guards a formula is taken off again" {
    printf '{"=k":%s,"t":"%s"}\n' 1 -ve 2 =x 3 "'=y" 4 "@a'" 5 "'tis" 6 "'-'" 7 - 8 '+a, b' > in.jsonl
    adit-print --format csv in.jsonl | json | same - in.jsonl
    printf "k,t\n1,'-ve'\n" | json | gives "{\"k\":1,\"t\":\"'-ve'\"}"
    printf "k\tt\n1\t'=x\n" | json | gives "{\"k\":1,\"t\":\"'=x\"}"
}

@test "files that were joined with their columns in different orders are refused" {
    printf 'sky,play,wind\nsun,yes,calm\nrain,no,gale\nwind,sky,play\ncalm,sun,yes\n' > joined
    fails 1 'joined:4: this is the header with its columns in another order' adit-import joined -o out
    adit-import --keep-lines 4 joined | csv sky | gives sun rain wind calm
    printf 'sky,play,wind\nsun,yes,calm\nrain,no,sky\n' | csv wind | gives calm sky
}

@test "a quote that opens in the first rows and never closes is refused" {
    fails 1 ':1: a quote opens here' adit-import -o out <(printf 'a,b,"c\n1,2,3\n4,5,6\n')
    fails 1 ':2: a quote opens here' adit-import -o out <(printf 'a,b\n"x,2\ny,4\n')
}

@test "sep= with no separator after it is just a title" {
    printf 'sep=\r\n\r\na,b\r\n1,2\r\n3,4\r\n' | csv | gives 1,2 3,4
}
