#!/usr/bin/env bats

load helper

# shown: each basket on standard input as NAME:ITEM,ITEM.
shown() {
    adit-print --no-header | tr '\t' :
}

# baskets TEXT [OPTION]...: those of the text that printf makes of TEXT. It must draw no warning.
baskets() {
    printf '%b' "$1" | itemize "${@:2}" 2> err | shown
    cat err
}

shopping() {
    printf 'whole milk,bread\ncaf\303\251\nbread,"a ""b""",whole milk\n'
}

reads_as_shopping() {
    itemize -q | shown | gives '1:bread,whole milk' 2:café '3:a "b",bread,whole milk'
}

arff() {
    printf '%s\n' '@relation r' '@attribute id string' '@attribute n numeric' '@attribute f {f,t}' \
        '@attribute g {true,false}' '@attribute lone {t}' '@attribute c {lo,hi}' '@data' "$@"
}

# stars EDGES [OPTION]...: the baskets of a small graph, with the warnings in the file `err`.
stars() {
    printf 'who,has\nann,x\nbob,x\nbob,y\ncy,x\nann,x\n' > nodes
    printf '%b' "$1" > edges
    itemize -b who -i has --edges edges "${@:2}" nodes 2> err | shown
}

@test "FIMI lines are baskets, named by their line numbers" {
    baskets '10 9 9 2 \n\n# a "remark\n007 7  x\n#1\n' | gives 1:2,9,10 4:007,7,x 5:#1
    baskets '1 2\t3\n4\t5 6\n' | gives 1:1,2,3 2:4,5,6
    baskets '1\r\n2  03 \r\n \n4 x\r5 6\r7\n8' | gives 1:1 2:2,03 4:4,x 5:5,6 6:7 7:8
    baskets '1\n2 -1 0\n3 0\n4\n' --na 0 --na -1 | gives 1:1 2:2 3:3 4:4
    baskets '12345678901 3\n1.10 1.1 3\n' | gives 1:3,12345678901 2:1.1,1.10,3
    itemize <(printf '1 2\n\n') <(echo b,a | gzip) | shown | gives 1:1,2 3:a,b
    echo b a | itemize | adit-print --table items | gives name a b
}

@test "named baskets, however they are saved" {
    shopping | reads_as_shopping
    for separator in '\t' ';' '|' ' , ' ',,'; do
        shopping | sed "s/,/$separator/g" | reads_as_shopping
    done
    shopping | sed 's/$/,,\r/' | reads_as_shopping
    shopping | tr '\n' '\r' | head -c -1 | xz | reads_as_shopping
    { printf '\357\273\277'; shopping; } | reads_as_shopping
    for encoding in UTF-16 UTF-16BE WINDOWS-1252; do
        shopping | iconv -f UTF-8 -t $encoding | itemize --encoding $encoding | reads_as_shopping
    done
    fails 1 ':2: this is not UTF-8' itemize <(printf '\303\251\n\351\n')
}

@test "the separator is found, or given" {
    baskets 'milk, whole;tea\ntea;jam, red\n' | gives '1:milk\, whole,tea' '2:jam\, red,tea'
    baskets '"whole milk" tea\ntea\n' | gives '1:tea,whole milk' 2:tea
    baskets 'whole milk\ntea\n' --separator comma | gives '1:whole milk' 2:tea
    baskets 'sep=:\na b:c\n' | gives '2:a b,c'
    itemize <(echo a,b) <(echo whole milk) | shown | gives 1:a,b '2:whole milk'
    baskets 'whole milk\ntea,jam\njam\n' | gives '1:whole milk' 2:jam,tea 3:jam
    baskets 'a,b\na;b,c\nb,c\n' | gives 1:a,b '2:a;b,c' 3:b,c
    fails 1 '--separator comma or --separator blanks' itemize <(echo a,b; yes 'c d' | head -n 20)
}

@test "a table is refused, whatever other marks its cells hold" {
    fails 1 '--split' itemize <(printf 'TID\tItems\n'; seq -f $'T%g\ta,b,c,d,e,f,g' 9)
    fails 1 'header of a table' itemize <(echo a b c d e f; seq -f $'%g 2 3 4 5\t"a car"' 9)
    fails 1 'header of a table' itemize <(echo a,b,c; seq -f '%g,2,"a; car"' 9)
}

@test "items that were not parted are refused, but not names with commas" {
    fails 1 'hold a comma' itemize <(seq 5 | awk '{ print "T" $1 "\ta,b,c" $1 }')
    fails 1 'hold a comma' itemize <(seq 30 | awk '{ print $1 ",f,t,f,f,t,no.|" $1 % 9 }')
    fails 1 "no item recurs, so 'a:b:c1' may be several" itemize <(seq -f 'a:b:c%g' 30)
    baskets "$(seq -f 'a:b:c%g' 30)" --separator : | tail -n 1 | gives 30:a,b,c30
    baskets "$(seq -f 'a:b:c%g' 30)" --baskets | tail -n 1 | gives 30:a:b:c30
    baskets "$(seq 30)" | wc -l | gives 30
    baskets "$(seq 30 | awk '{ print "Lee, A" $1 "x\ttea" }')" | wc -l | gives 30
    printf '"milk,bread"\nrye bread\n"tea,milk"\n' > excel
    fails 1 '--item COL --split comma' itemize excel
    itemize --no-header --separator comma --item 1 --split comma excel | shown |
        gives 1:bread,milk '2:rye bread' 3:milk,tea
}

@test "a file without baskets is an error" {
    fails 1 'holds no baskets' itemize <(printf '\n# nothing\n')
    fails 1 'holds no baskets' itemize <(printf ',,\n,,\n')
    fails 1 'holds no baskets' itemize --header <(echo a,b)
    fails 1 'holds no baskets' itemize <(arff)
    fails 1 'it is empty' itemize /dev/null
    fails 1 ':2: a quote opens' itemize <(printf 'a,b\n"c,a\nb\n')
}

@test "a table is not taken for baskets" {
    for table in 'order,item\n1,milk\n1,bread\n2,milk\n' 'order\titem\nA\tmilk\nB\ttea\n' \
        'a b\n1 2\n3 4\n' 'Spring\n\nno,what\n1,milk\n1,bread\n2,milk\n' \
        "sky,wind\n$(printf 'sun,low\\nrain,high\\n%.0s' 1 2 3 4)"; do
        fails 1 'itemize --basket COL --item COL' itemize <(printf '%b' "$table")
    done
    fails 1 '--wide for one basket a row, or --baskets' itemize <(printf 'a,b\n1,2\n3,4\n')
    baskets 'order,item\n1,milk\n1,tea\n' --baskets | gives 1:item,order 2:1,milk 3:1,tea
    fails 1 'itemize --basket COL --item COL' itemize <(printf 'a,b\n1,2\n' | adit-import)
}

@test "baskets that happen to be equally long are no table" {
    baskets 'milk,bread\neggs,beer\neggs,jam\n' | gives 1:bread,milk 2:beer,eggs 3:eggs,jam
    baskets 'item1,item2\nitem3,item4\nitem5,item6\n' | wc -l | gives 3
    baskets 'a,b,c\nd,,\ne,f,\n' | gives 1:a,b,c 2:d 3:e,f
    baskets "$(seq 50 | awk '{ print $1 % 2, 2 + $1 % 3, 5 + $1 }')" | wc -l | gives 50
    baskets "$(seq 50 | awk '{ print "a=" $1 % 2 ",b=" $1 % 3 }')" | wc -l | gives 50
}

@test "a table without a header is refused" {
    fails 1 'hold decimals' itemize <(printf '5.1,3.5,a\n4.9,3,a\n4.7,3.2,b\n')
    fails 1 'repeat their values' itemize <(yes 0,1,1,0 | head -n 9)
    fails 1 '--no-header --basket 1 --item 2' itemize <(printf '1,milk\n1,tea\n2,milk\n')
    baskets '1,milk\n1,tea\n2,milk\n' --baskets | gives 1:1,milk 2:1,tea 3:2,milk
}

@test "ids in front of the baskets are no items" {
    fails 1 'use itemize --ids' itemize <(printf 'T1,oat,fig\nT2,fig\nT3\n')
    baskets 'T1,oat,fig\nT2,fig\nT3\n' --ids | gives T1:fig,oat T2:fig T3:
    fails 1 'use itemize --ids' itemize <(seq -f '%g,30,40' 0 7)
    baskets '7 1 2\n8 2\n' --ids | gives 7:1,2 8:2
    fails 1 '--header or --no-header' itemize --ids <(printf 'TID,Items\n1,oat,fig\n2,fig\n')
    baskets 'TID,Items\n7,oat,fig\n8,fig\n' --ids --header | gives 7:fig,oat 8:fig
    baskets 'order_id,Items\n7,oat,fig\n8,fig\n' --header | gives 7:fig,oat 8:fig
    baskets 'age=1,sex=f\nage=2,sex=m\nage=1,sex=m\n' | wc -l | gives 3
}

@test "padding is no item" {
    for mark in '' nan NaN NA '?' null None '#N/A'; do
        baskets "oat,fig,$mark\nrye,$mark,$mark\nfig,$mark,rye\nfig,oat,rye\n" |
            gives 1:fig,oat 2:rye 3:fig,rye 4:fig,oat,rye
    done
    baskets '"oat","nan"\n"oat","fig"\n' | gives 1:oat 2:fig,oat
    baskets 'A,B,C\nA,B,NA\n' --baskets | gives 1:A,B,C 2:A,B
    baskets '1 2 3\n2 NA NA\n' | gives 1:1,2,3 2:2
    baskets '3,7.0,\n7,,\n5,3.0,7.0\n3,5.0,\n' | gives 1:3,7 2:7 3:3,5,7 4:3,5
}

@test "NA is an item where it can be no padding" {
    baskets 'oat,NA\nfig\nnan,oat,fig\n' | gives 1:NA,oat 2:fig 3:fig,nan,oat
    baskets 'NA,EU\nEU,NA\nEU,APAC\n' | gives 1:EU,NA 2:EU,NA 3:APAC,EU
    baskets '"oat","NA"\n"oat",NA\n' | gives 1:NA,oat 2:oat
    baskets 'None,\noat,fig\n' | gives 1:None 2:fig,oat
    baskets 'NA,EU\nEU,APAC\n' --na NA | gives 1:EU 2:APAC,EU
}

@test "a header that numbers the columns is left out, and an index names the baskets" {
    for header in 'Item 1,Item 2,Item 3' V1,V2,V3 0,1,2 Item,Item.1,Item.2; do
        baskets "$header\na,b,\nb,,\na,b,c\n" | gives 2:a,b 3:b 4:a,b,c
        baskets "$header\na,b\nb\na,b,c\n" | gives 2:a,b 3:b 4:a,b,c
    done
    for header in ,0,1,2 'Unnamed: 0,0,1,2' TID,item1,item2,item3; do
        baskets "$header\n0,a,b,\n1,b,,\n2,a,b,c\n3,,,\n" | gives 0:a,b 1:b 2:a,b,c 3:
    done
    baskets '"","V1","V2"\n"1","a",NA\n"2","a","b"\n"3","b",NA\n' | gives 1:a 2:a,b 3:b
    baskets ',0,1\n0,1,\n1,2,1.0\n2,2,\n' | gives 0:1 1:1,2 2:2
    baskets '0 1 2\n3 4\n5\n' | gives 1:0,1,2 2:3,4 3:5
    baskets 'item1,item2,item3\nitem2,,\nitem4,,\n' | wc -l | gives 3
}

@test "a table with numbered columns is refused" {
    for table in ',0,1\n0,a,b\n1,b,c\n' 'id,q1,q2,q3\n1,y,y,\n2,n,y,\n3,y,n,n\n' 'V1,V2,V3\n,a,\nb,,\n'; do
        fails 1 ':1: this is the header of a table' itemize <(printf '%b' "$table")
    done
    baskets ',0,1\n0,a,b\n1,b,c\n' --header | gives 0:a,b 1:b,c
}

@test "a first line that may be a header or a basket is refused" {
    for list in 'Items\na,b\nb\n' 'V1,V2\na,b,c\nb\n' 'Spring sales\n\na,b\nb\nc,a\n' \
        '0,1,2\n7,8,\n9,,\n' 'sold\n1 2\n2\n3 1\n' 'this,that\na,b\nb,\na,\n' ',n,0\n0,0,a\n1,1,\n' \
        "this,that\n$(printf 'a\\nb,a\\n%.0s' 1 2 3 4)"; do
        fails 1 ':1: this line may be a header or a basket' itemize <(printf '%b' "$list")
    done
    baskets 'Items\na,b\nb\n' --header | gives 2:a,b 3:b
    baskets 'Items\na,b\nb\n' --no-header | gives 1:Items 2:a,b 3:b
    baskets 'Spring sales\n\na,b\nb\nc,a\n' --skip 1 | gives 3:a,b 4:b 5:a,c
}

@test "SPMF's items have the names that the file gives them" {
    printf '%s\r\n' '% from a shop' @CONVERTED_FROM_TEXT '@ITEM=1=whole milk' '@ITEM=2=size="XL"' '1 2' \
        '@ITEM=3=fig, dried' '#a remark' '3 1 9' > named
    itemize named | shown > wanted
    gives '5:size="XL",whole milk' '8:9,fig\, dried,whole milk' < wanted
    adit-import named | itemize | shown | same - wanted
    itemize named <(printf '@ITEM=2=oat\n1 2\n') | shown | tail -n 1 | gives 10:1,oat
    fails 1 SPMF itemize <(printf '@ITEM=1=oat\n1\n1 -1 -2\n')
}

@test "items are composed" {
    baskets 'cafe\314\201,tea\ncaf\303\251\n' | gives 1:café,tea 2:café
}

@test "a stream with a set column passes" {
    shopping | itemize | reads_as_shopping
    printf 'g,a,b,c\nx,1,9,8\ny,7,1,1\n' | binarize | itemize | shown | gives x:b,c y:a
    adit-synth baskets | itemize | adit-print --table planted | wc -l | gives 6
}

@test "options for text are refused with a stream" {
    fails 2 '--na is for text' itemize --na b <(echo a b | itemize)
    fails 2 '--no-header is for text' itemize --wide --no-header <(printf 'a,b\n1,2\n' | adit-import)
}

@test "a long table" {
    printf 'order,sku\n02,1.10\n1,1.1\n02," 7 "\n1,1.1\n,9\n3,NA\n' > long
    warns 'skipped 2 lines with no basket or no item' itemize --basket order --item sku long
    shown < out | gives 02:1.10,7 1:1.1
    adit-import --type order=int --type sku=nominal long | itemize -q -b order -i sku | shown |
        gives 2:1.10,7 1:1.1
    baskets 'A x\nB y\nA y\n' --no-header -b 1 -i 2 | gives A:x,y B:y
    baskets 'a,b\n' -b a -i b | gives
    fails 2 "the nearest is 'order'" itemize -b ordr -i sku long
    fails 2 "the nearest is 'sku'" itemize -b order -i SKU <(adit-import long)
    fails 2 'has the type set' itemize -b name -i items <(echo a b | itemize)
}

@test "several columns tell the baskets apart" {
    baskets 'who,day,what\na b,c,oat\na,b c,fig\na b,d,rye\na b,c,rye\n' -b who -b day -b who -i what |
        gives 'a b c:oat,rye' 'a b c:fig' 'a b d:rye'
    baskets 'who,day,what\nann,mon,oat\n,,fig\n,tue,rye\nbob,mon,fig\n' -b who -b day -i what |
        gives 'ann mon:fig,oat' 'ann tue:rye' 'bob mon:fig'
}

@test "a basket may be named on its first line only" {
    baskets 'no,what\n7,oat\n,fig\n8,fig\n9,rye\n,oat\n' -b no -i what | gives 7:fig,oat 8:fig 9:oat,rye
    baskets 'no,what\n7,\n,oat\n,fig\n8,\n9,\n,rye\n' -qb no -i what | gives 7:fig,oat 9:rye
    printf 'no,what\n7,oat\n,fig\n8,fig\n8,rye\n' > either
    fails 1 "some lines have no 'no'" itemize -b no -i what either
    itemize -b no -i what --unnamed above either | shown | gives 7:fig,oat 8:fig,rye
    itemize -b no -i what --unnamed skip either | shown | gives 7:oat 8:fig,rye
}

@test "--split reads a list in one cell" {
    printf 'TID,Items\nT1,"milk, bread,,x"\nT2,\nT1,tea\n' > lists
    itemize -b TID -i Items --split , --na x lists | shown | gives T1:bread,milk,tea T2:
    adit-import lists | itemize -i Items --split comma | shown | gives 1:bread,milk,x 2: 3:tea
    baskets 'n,l\n1,007  7\n2,7\n' -i l --split blanks | gives 1:007,7 2:7
    warns 'skipped 1 line with no basket' itemize -b n -i l --split , <(printf 'n,l\n1,a\n,b\n')
    printf '%s\n' '-1;a,b;c\d' '-1;"e ""f"""' | itemize -s ';' > stream
    itemize stream -o baskets.csv
    itemize -b name -i items --split , baskets.csv | shown | same - <(shown < stream)
    fails 2 'needs --item' itemize --split , lists
    fails 2 'is no file' itemize -i Items --split , --names TID lists
}

@test "lists that are not split are refused" {
    printf 'TID,Items\nT1,"milk,bread"\nT2,tea\n' > lists
    fails 1 '--item COL --split CHAR' itemize lists
    fails 1 "--item 'Items' --split comma" itemize -b TID -i Items lists
    fails 1 "--item 'Items' --split comma" itemize --wide lists
    itemize -b TID -i Items --no-split lists | shown | gives 'T1:milk\,bread' T2:tea
    itemize --wide --no-split lists | shown | gives 'T1:Items=milk\,bread' T2:Items=tea
    baskets 'b,i\n1,"Lee, A"\n1,"Kim, B"\n' -b b -i i | gives '1:Kim\, B,Lee\, A'
}

@test "a wide table" {
    printf 'id,n,c\n7,1,a\n8,2,\n9,NA,a\n' > wide
    itemize --wide wide | shown | gives 7:c=a,n=1 8:n=2 9:c=a
    itemize --ignore c wide | shown | gives 7:n=1 8:n=2 9:
    itemize --name c wide | shown | gives a:n=1 2:n=2 a:
    adit-filter -c n 'n > 1' wide | itemize --wide | shown | gives 2:n=2
    fails 2 "the nearest is 'c'" itemize --ignore C wide
    fails 1 'no data column' itemize --ignore c --ignore n wide
}

@test "a row of data is not taken for a wide table's header" {
    printf 'a,a\nx,y\ny,x\nx,y\n' > twice
    fails 1 'with --no-header' itemize --wide twice
    fails 1 'with --no-header' itemize --wide <(adit-import twice)
    itemize --wide --no-header twice | shown | wc -l | gives 4
    fails 1 "two columns are called 'n'" itemize <(arff '{1 1}' | sed 's/ lone / n /')
    baskets 'y,n\ny,y\ny,n\n' --values --header | gives 1:n=y,y=y 2:n=n,y=y
}

@test "a first column that repeats is no identifier" {
    printf 'smokes,sex\nyes,m\nno,f\nyes,f\nNA,m\n' > wide
    itemize --wide wide | shown > wanted
    gives 1:sex=m,smokes=yes 2:sex=f,smokes=no 3:sex=f,smokes=yes 4:sex=m < wanted
    adit-import wide | itemize --wide | shown | same - wanted
    itemize --values --name sex --na no wide | shown | gives m:smokes=yes f: f:smokes=yes m:
    itemize --name smokes wide | shown | gives yes:sex=m no:sex=f yes:sex=f NA:sex=m
    itemize --ignore smokes wide | shown | gives 1:sex=m 2:sex=f 3:sex=f 4:sex=m
    baskets 'who,x\nann,a\nbob,a\n' --wide | gives ann:x=a bob:x=a
    baskets 'id,x\np,a\nq,a\np,b\n' --wide | gives 1:id=p,x=a 2:id=q,x=a 3:id=p,x=b
}

@test "bins hold equal shares, and never split ties" {
    bins() {
        printf '%s\n' x "${@:2}" | itemize --bins "$1" | csv items | uniq -c | xargs
    }
    bins 4 1 2 3 4 5 6 7 8 | gives '2 x=1..2 2 x=3..4 2 x=5..6 2 x=7..8'
    bins 3 0 0 0 0 0 0 0 0 1 2 3 4 | gives '8 x=0 2 x=1..2 2 x=3..4'
    bins 3 1 2 3 9 9 9 9 9 9 9 9 9 | gives '2 x=1..2 1 x=3 9 x=9'
    bins 2 -2.5 -0.0 0 0.5 1 1e9 | gives '3 x=-2.5..0 3 x=0.5..1000000000'
    bins 4 1 1 1 1 1 2 3 | gives '5 x=1 1 x=2 1 x=3'
    bins 4 -3 9007199254740992 9007199254740993 | gives '1 x=-3 1 x=9007199254740992 1 x=9007199254740993'
}

@test "columns that make no useful items are reported" {
    { echo real,idx,code,word; seq 30 | awk '{ print $1 + 0.5 "," $1 ",c" $1 ",w" }'; } > wide
    warns 'row numbers or identifiers: idx, code' itemize --wide wide
    shown < out | sed -n 1p | gives 1:real=1.5..8.5,word=w
    fails 1 "'oops' in column 'x' is not a number" itemize --wide <(printf '%s\n' x 1 2 3 4 oops)
    baskets 'x\n1\n2\n3\n4\noops\n' --wide --type x=string | tail -n 2 | gives 4:x=4 5:x=oops
    baskets 'w,x\na,01\na,02\n' --wide | gives 1:w=a,x=01 2:w=a,x=02
}

@test "a one-hot table gives the names of its columns" {
    baskets 'tea,jam,ham\n1,True,t\n0,FALSE,f\n1,false,?\n' --wide | gives 1:ham,jam,tea 2: 3:tea
    baskets 'tea,jam\n1,2\n0,0\n' --values | gives 1:jam=2,tea=1 2:jam=0,tea=0
}

@test "a vector's entries are columns" {
    printf 'g,a,b\nx,1,9\ny,7,1\n' | binarize > matrix
    itemize --ignore bits matrix | shown | gives x:a=1,b=9 y:a=7,b=1
    itemize --ignore a matrix | shown | gives x:b,b=9 y:a,b=1
}

@test "ARFF" {
    arff '{0 p, 1 2.5, 2 t, 3 false, 4 t, 5 hi}' '{1 0, 5 ?}' '{}' > sparse
    itemize sparse | shown | gives p:c=hi,f,lone,n 2:g 3:c=lo,g
    itemize --name c sparse | shown | gives hi:f,lone,n 2:g lo:g
    itemize --name id --ignore c sparse | shown | gives p:f,lone,n 2:g 3:g
    arff 'p,1,t,true,?,hi' | itemize | shown | gives p:c=hi,f=t,g=true,n=1
    fails 1 ":9: 'mid' is not among" itemize <(arff '{5 mid}')
}

@test "sparse ARFF is not expanded" {
    { echo @relation r; seq -f '@attribute a%g numeric' 99999; echo @data; seq -f '{%g 1}' 0 99998; } > sparse
    itemize --wide sparse | shown | tail -n 1 | gives 99999:a99999
}

@test "--names takes each code's most frequent description" {
    printf 'o,sku,what\n1,10,damaged\n1,20,mug\n2,10,tea \n2,30,mug\n3,10,tea\n3,40,\n4,10,\n' > long
    warns "no name for 1 of the 4 items, such as '40'" itemize -b o -i sku --names what long
    shown < out | gives '1:mug (20),tea' '2:mug (30),tea' 3:40,tea 4:tea
    fails 2 "neither a column nor a file; the nearest column is 'what'" itemize -b o -i sku --names wat long
}

@test "--names takes a file, with or without a header" {
    printf '1\tNA\tx\n2\tthe "Who"\ty\n9\tunused\tz\n' > names
    baskets '1 2\n' --names names | gives '1:NA,the "Who"'
    baskets '1 2\n' --names <({ printf 'id\tname\turl\n'; cat names; } | zstd) | gives '1:NA,the "Who"'
    echo 1 2 | itemize | itemize -q --names <(echo 1,2) | shown | gives '1:2,2 (1)'
    fails 1 'needs two columns' itemize --names <(seq 3) <(echo 1 2)
    fails 2 'neither a file nor a column' itemize --names absent <(echo 1 2)
}

@test "a node has its own attributes, and those of enough neighbours" {
    stars 'ann bob\nbob ann\nann cy\ncy cy\n' --neighbours 2,1 | gives \
        'ann:nbr>=1:x,nbr>=1:y,nbr>=2:x,self:x' 'bob:nbr>=1:x,self:x,self:y' 'cy:nbr>=1:x,self:x'
    gives < err
    stars 'cy bob\n' --directed | gives ann:self:x bob:self:x,self:y 'cy:nbr>=1:x,nbr>=1:y,self:x'
    itemize -b who -i has -e edges nodes | adit-print --table items | gives name 'nbr>=1:'{x,y} self:{x,y}
}

@test "an edge file may have a header or comments, and loses no edge" {
    stars 'ann bob\n' > wanted
    for edges in 'source,target,weight\nann,bob,1\n' '# Nodes: 3\n# From\tTo\nann\tbob\n# the end\n'; do
        stars "$edges" | same - wanted
        run -1 grep -v 'left out lines 1-2, 4 (comment)' err
    done
    itemize -b who -i has -e <(printf 'a,b\nann,bob\n' | adit-import) nodes | shown | same - wanted
    stars 'dee eve\neve ann\n' | tail -n 2 | gives dee: 'eve:nbr>=1:x'
    grep -F "2 nodes, such as 'dee'" err
    stars 'user eve\neve ann\n' | tail -n 2 | gives 'eve:nbr>=1:x' user:
    baskets 'a\nb\n' -e <(printf 'u v\n1 2\n') | gives '1:nbr>=1:b,self:a' '2:nbr>=1:a,self:b'
}

@test "KONECT and Matrix Market files are edges" {
    printf '%s\n' '% sym unweighted' '% 1 2 2' '1 2' '%the end' > konect
    printf '%s\n' '%%MatrixMarket matrix coordinate pattern general' '%a "b' '' '2 9 1' '1 2' > market
    for edges in konect market; do
        baskets 'a\nb\n' -e "$edges" | gives '1:nbr>=1:b,self:a' '2:nbr>=1:a,self:b'
    done
    baskets '%a b\n' --names <(printf '%s\n' %a,x b,y) | gives 1:x,y
}

@test "edges that fit no baskets are refused" {
    fails 1 'no edge touches a known node' itemize -e <(echo 8 9) <(echo a b)
    fails 1 'needs two columns' itemize -e <(seq 3) <(echo a b)
    fails 1 'absent: cannot open' itemize -e absent <(echo a b)
    fails 1 "two baskets are called 'p'" itemize --name n -e <(echo p q) <(printf 'n,v\np,1\np,2\n')
    warns 'skipped 1 edge with a missing end' itemize -e <(printf '1,2\n2,\n') <(printf 'a\nb\n')
}

@test "advice names the reading option" {
    fails 1 'with --header' itemize --wide <(printf 'Ann,39\nBob,50\nCy,38\n')
    fails 1 'with --na' itemize --wide <(printf '%s\n' x 1 2 3 4 oops)
    fails 1 'check --separator' itemize --wide <(printf 'a,b\n1,2\n3,4\n5,6,7\n')
    printf 'A1,milk\nA1,jam\nA2,milk\n' > bare
    for options in '-b 1 -i 2' '--name 1' '--ignore 2'; do
        # shellcheck disable=SC2086
        fails 1 'with --header or --no-header' itemize $options bare
    done
}

@test "options that do not go together" {
    fails 2 'go together' itemize --basket a
    fails 2 'choose one' itemize -b a -i b --bins 3
    fails 2 'choose one' itemize --baskets --wide
    fails 2 'need --edges' itemize --directed
    fails 2 'as in 1,3' itemize -e edges --neighbours 0
    fails 2 'exclude each other' itemize --header --no-header
}

@test "the output does not depend on the threads" {
    adit-synth baskets --baskets 40000 | adit-print --no-header -c items > list
    awk -F , 'BEGIN { print "b i" } { for (i = 1; i <= NF; i++) print NR, $i }' list > long
    seq 40000 | awk '{ print $1, $1 * 7919 % 40000 + 1 }' > edges
    same_at_any_thread_count 'itemize list'
    csv < out1 > wanted
    same_at_any_thread_count 'itemize -b b -i i long'
    csv < out1 | same - wanted
    same_at_any_thread_count 'itemize --edges edges list'
    same_at_any_thread_count 'adit-synth matrix --rows 5000 | itemize --wide'
}
