#!/usr/bin/env bats
# The forms that documents come in, read through vectorize.

load helper

# counted [ARGUMENT]...: each document as NAME|LABEL|TERMS, with the warnings in the file `err`.
counted() {
    vectorize --weight count "$@" 2> err | adit-print --no-header | tr '\t' '|'
}

news() {
    mkdir -p news/cars/old news/café
    echo oil > news/cars/b.txt
    echo brake | gzip > news/cars/a.gz
    echo horn > news/cars/old/c
    echo tea > news/café/d.txt
    echo index > news/top
}

is_news() {
    gives 'café/d.txt|café|tea:1' 'cars/a.gz|cars|brake:1' 'cars/b.txt|cars|oil:1' \
        'cars/old/c|old|horn:1' 'top||index:1'
}

stories() {
    cat << 'END'
<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" OLDID="90" NEWID="7">
<TOPICS><D>cocoa</D></TOPICS><PLACES><D>ghana</D></PLACES>
<UNKNOWN>&#5;noise</UNKNOWN>
<TEXT>&#2;<TITLE>COCOA &lt;CROP></TITLE>
<DATELINE>ACCRA - </DATELINE><BODY>Rain&amp;sun, caf&#233; R&D
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="YES" OLDID="91" NEWID="8">
<TOPICS><D>corn</D><D>wheat</D></TOPICS>
<TEXT TYPE="BRIEF">&#2;<TITLE>GRAIN</TITLE>Blah blah.&#3;</TEXT>
</REUTERS>
<REUTERS TOPICS="NO" OLDID="92" NEWID="9">
<TOPICS></TOPICS><PLACES><D>usa</D></PLACES>
<TEXT TYPE="UNPROC">&#2;bare&#3;</TEXT>
</REUTERS>
END
}

are_stories() {
    gives '7|cocoa|café:1,cocoa:1,crop:1,rain:1,sun:1' '8||grain:1' '9||bare:1'
}

matrix() {
    printf '3 4 4\n4 2 1 0.5\t2 1\n\n2 3 \n'
}

@test "a folder is read in sorted order, and labels its documents" {
    news
    counted news | is_news
    gives < err
    counted news/ | is_news
    (cd news && vectorize -w count .) | counted | is_news
    counted news/café news/cars/old/ news/top ./news/cars/b.txt | gives 'news/café/d.txt|café|tea:1' \
        'news/cars/old/c|old|horn:1' 'news/top|news|index:1' './news/cars/b.txt|cars|oil:1'
}

@test "archives are read in place, however they are packed" {
    news
    for packer in cat gzip bzip2 xz zstd; do
        tar c --sort=name -C news . | "$packer" | counted | is_news
    done
    (cd news && zip -qr ../news.zip .)
    counted news.zip | sort | is_news
    (cd news && zip -qr - . | cat) | counted | sort | is_news
    tar cf top.tar -C news top
    counted top.tar news/top | gives 'top.tar/top|top.tar|index:1' 'news/top|news|index:1'
}

@test "a damaged or cut archive is an error" {
    news
    tar cf whole.tar -C news top cars/b.txt
    for size in 600 1024 1100 2048; do
        fails 1 'archive' vectorize <(head -c "$size" whole.tar)
    done
    fails 1 'cut short' vectorize <(gzip < whole.tar | head -c -4)
    fails 1 'cut short' adit-import <(head -c 1024 whole.tar)
    (cd news && zip -q0 ../whole.zip top cars/b.txt)
    fails 1 'cut short' vectorize <(head -c -30 whole.zip)
    fails 1 '/top: cannot read the archive' vectorize <(sed 's/index/in\x00ex/' whole.zip)
    fails 1 'damaged' vectorize <(sed '1!s/PK\x03\x04/PK\x03\x09/' whole.zip)
    head -c -4 news/cars/a.gz > news/cut.gz
    fails 1 'news/cut.gz: cut short' vectorize news
}

@test "litter, binary files and loops are skipped with a count" {
    news
    mkdir news/__MACOSX
    echo litter | tee news/.DS_Store news/__MACOSX/x > news/cars/._b.txt
    printf '\211PNG\r\n\32\n\0\0\0' > news/logo.png
    echo '%PDF-1.4' > news/paper.pdf
    ln -s .. news/cars/loop
    ln -s absent news/dangling
    mkfifo news/pipe
    for source in news <(tar c --sort=name -C news .); do
        counted "$source" | is_news
        grep -F 'skipped 3 hidden files' err
        grep -E 'skipped 2 binary files, such as .*/logo.png' err
        grep -F 'skipped 3 links or special files' err
    done
}

@test "a file that cannot be read is an error" {
    news
    fails 1 'absent: cannot open' vectorize news absent
    fails 1 'it is empty' vectorize /dev/null
    chmod 0 news/top
    [ ! -r news/top ] || skip 'this user can read anything'
    fails 1 'news/top: cannot open' vectorize news
}

@test "a byte order mark tells a file's encoding, and other bytes part words" {
    mkdir d
    printf 'café' > d/1
    printf '\357\273\277café' > d/2
    printf '\377\376c\0a\0f\0\351\0' > d/3
    printf '\376\377\0c\0a\0f\0\351' > d/4
    printf '\223caf\351\224' > d/5
    printf 'caf\351 café' > "d/$(printf '\351')"
    counted d | gives '1||café:1' '2||café:1' '3||café:1' '4||café:1' '5||caf:1' '\\xe9||caf:1,café:1'
    grep -F 'part words in 2 documents, such as d/5' err
    counted --encoding windows-1252 d/3 d/5 | gives 'd/3|d|café:1' 'd/5|d|café:1'
}

@test "names and labels are composed" {
    mkdir -p d/$'cafe\314\201'
    echo tea > d/$'cafe\314\201'/a
    counted d | gives 'café/a|café|tea:1'
}

@test "lines are documents with --lines, and a lone file of several must say so" {
    mkdir -p d/x
    printf 'tea, "jam\r\n\r\nmilk' | tee d/x/a > lines
    counted --lines lines | gives '1||jam:1,tea:1' '2||' '3||milk:1'
    counted --lines d | gives 'x/a:1|x|jam:1,tea:1' 'x/a:2|x|' 'x/a:3|x|milk:1'
    fails 1 'lines: it may be one document or many; use --lines' vectorize lines
    counted --files lines | gives 'lines||jam:1,milk:1,tea:1'
    counted d | gives 'x/a|x|jam:1,milk:1,tea:1'
    gives < err
    printf '\n tea jam\n \n' > line
    counted line | gives 'line||jam:1,tea:1'
    fails 2 'choose one' vectorize --lines --text a lines
}

@test "Reuters' stories are documents, wherever their files are" {
    mkdir d
    stories > d/reut2-000.sgm
    counted d/reut2-000.sgm | are_stories
    counted d | are_stories
    tar cz d | counted | are_stories
    stories | sed '1d; s/$/\r/' | counted | are_stories
    fails 1 'NEWID "9" has no </REUTERS>' vectorize <(stories | head -n -1)
    fails 1 'NEWID "7" has no </REUTERS>' vectorize <(stories | sed 8d)
    fails 1 'no NEWID' vectorize <(stories | sed s/NEWID/ID/)
}

@test "a table's rows are documents" {
    printf 'no,stars,review\n007,5,"tea,\njam"\n8,,milk\n9,1,\n' > t.csv
    counted --text review --name no --label stars t.csv | gives '007|5|jam:1,tea:1' '8||milk:1' '9|1|'
    printf 'Label;Text\nx;tea\ny;jam\n' | counted --name Label | gives 'x|x|tea:1' 'y|y|jam:1'
    printf 'text\tlabel\ntea\tx\n' | counted | gives '1|x|tea:1'
    adit-synth corpus --documents 30 -o c.tsv
    counted c.tsv | same - <(adit-synth corpus --documents 30 | counted)
}

@test "a table or a stream without text gets advice" {
    printf 'stars,review\n5,tea\n1,jam\n' > t.csv
    fails 1 'with --text COL' vectorize t.csv
    fails 1 'with --text COL' vectorize <(adit-import t.csv)
    fails 1 'use --text COL' vectorize --lines <(adit-import t.csv)
    fails 2 "the nearest is 'review'" vectorize --text reveiw t.csv
    fails 1 "'stars' holds no text" vectorize --text stars <(adit-import t.csv)
}

@test "a CLUTO matrix is read, with the files beside it" {
    matrix | csv | gives '1,,"1:0.5,2:1,4:2"' 2,, 3,,2:3
    matrix | gzip > m.mat.gz
    printf 'tea\r\njam\r\nunused\r\nmilk\r\n\r\n' > m.mat.clabel
    printf 'a\nb b\nc\n' > m.rlabel
    printf 'x\n\ny\n' > m.mat.gz.rclass
    adit-print --no-header m.mat.gz | tr '\t' '|' | gives 'a|x|tea:0.5,jam:1,milk:2' 'b b||' 'c|y|jam:3'
    counted --min-df 2 m.mat.gz | gives 'a|x|jam:1' 'b b||' 'c|y|jam:3'
    vectorize -q --min-df 2 m.mat.gz | adit-print --index --no-header -c terms | gives 2:1 '' 2:1
    echo d >> m.rlabel
    fails 1 'm.rlabel: it has 4 lines' adit-import m.mat.gz
}

@test "tables and baskets of numbers are not taken for CLUTO's" {
    printf '2 4 4\n1 1 2 1\n3 1 4 1\n' > even
    adit-info <(sed 's/^2 4 4/2 4 5/' even) | grep -Fx 'kind: table'
    adit-import even | csv terms | gives '"1:1,2:1"' '"3:1,4:1"'
    printf '2 4 3\n1 1 2 1\n3 1\n' | itemize --baskets | csv items | gives '"2,3,4"' '"1,2"' '"1,3"'
    printf '2 4 5\n1 1 2 1\n3 1\n' | itemize -q | csv items | gives '"2,4,5"' '"1,2"' '"1,3"'
}

@test "a faulty CLUTO matrix is refused at its line" {
    refused() {
        fails 1 "$1" adit-import --from cluto -o out <(printf '%b' "$2")
    }
    refused ':1: a CLUTO matrix starts' '2\n1 2\n3 4\n'
    refused ":2: '3' is not a column from 1 to 2" '1 2 1\n3 1\n'
    refused ":2: 'x' is not a number" '1 2 1\n1 x\n'
    refused ':2: expected pairs' '1 2 1\n1 1 2\n'
    refused ':2: column 1 occurs twice' '1 2 2\n1 1 1 2\n'
    refused ':3: there are more rows' '1 2 1\n1 1\n2 1\n'
    refused 'has 1 rows and 1 entries' '2 2 2\n1 1\n'
    refused 'limit' '1 9999999999 0\n\n'
    fails 1 'only counts' vectorize <(matrix | sed s/0.5/-1/)
    fails 1 'the only input' adit-import <(matrix) <(matrix)
}

@test "CLUTO's format makes the round trip" {
    matrix | adit-print -f cluto | gives '3 4 4' '1 0.5 2 1 4 2' '' '2 3'
    matrix | adit-print -f cluto --no-header | gives '1 0.5 2 1 4 2' '' '2 3'
    adit-synth corpus --documents 1500 | vectorize > v.adit
    adit-print -f cluto v.adit > v.mat
    adit-print --table terms -c name --no-header v.adit > v.mat.clabel
    json -c terms v.mat | same - <(json -c terms v.adit)
    fails 1 'sparse vectors' adit-print -f cluto <(echo 1,2)
}

@test "a table of one column is not cut at blanks or commas" {
    printf 'text\ngreat tea\nfast jam\n' > t.csv
    counted --text text t.csv | gives '1||great:1,tea:1' '2||fast:1,jam:1'
    counted t.csv | gives '1||great:1,tea:1' '2||fast:1,jam:1'
    printf '"My review"\r\ntea, jam\r\n"milk,\noil"\r\n' | counted --text 'My review' |
        gives '1||jam:1,tea:1' '2||milk:1,oil:1'
}

@test "several tables without a column of text are refused" {
    printf 'id,review\n1,tea\n2,jam\n' | tee a.csv > b.csv
    fails 1 'a.csv: it looks like a table; use --text COL' vectorize a.csv b.csv
    counted --files a.csv b.csv | gives {a,b}'.csv||id:1,jam:1,review:1,tea:1'
    counted --files a.csv | gives 'a.csv||id:1,jam:1,review:1,tea:1'
}

@test "several columns make up a document" {
    printf 'title,stars,body\ntea,5,green tea\n,4,jam\noil,1,\n' > t.csv
    counted --text title --text body --text title t.csv | gives '1||green:1,tea:2' '2||jam:1' '3||oil:1'
    fails 1 "'stars' holds no text" vectorize -t title -t stars <(adit-import t.csv)
}

@test "equally long rows are CLUTO's to vectorize and moga-cluster, if the counts match" {
    printf '2 4 4\n1 1 2 1\n3 1 4 1\n' > even
    counted even | gives '1||1:1,2:1' '2||3:1,4:1'
    moga-cluster even | csv terms,cluster | gives '"1:1,2:1",1' '"3:1,4:1",2'
    for counts in '3 4 4' '1 4 4' '2 4 5'; do
        sed "1c$counts" even | moga-cluster -q | adit-print -f csv | sed -n 1p | grep -v terms
    done
    (echo 70000 9 70000 && seq 70000 | sed 's/.*\(.\)/1 1\1/') > long
    vectorize --max-df 100% long | adit-info --count | gives 70000
}

@test "binary files need no NUL, and text may have a few controls" {
    mkdir d
    for seed in {1..20}; do
        awk -v seed="$seed" 'BEGIN { srand(seed); while (n++ < 3000) printf "%c", 1 + int(rand() * 255) }' > "d/$seed"
    done
    printf '\33[1m tea\33[0m\f\33[1m\33[0m\32\32\32\32\32\32\32\32' > d/log
    counted d | gives 'log||tea:1'
    grep -F 'skipped 20 binary files' err
}

@test "a real folder goes before a link to it" {
    mkdir -p d/fruit d/.old fruity
    echo pear | tee d/fruit/a d/.old/a > fruity/a
    ln -s fruit d/alias
    ln -s .old d/bygone
    ln -s ../fruity d/outer
    ln -s d link
    for folder in d link; do
        counted $folder | gives 'bygone/a|bygone|pear:1' 'fruit/a|fruit|pear:1' 'outer/a|outer|pear:1'
    done
    counted d/alias/ d/fruit/ | gives 'd/fruit/a|fruit|pear:1'
    counted -q d/alias | gives 'a||pear:1'
}

@test "a CLUTO matrix of a few bytes cannot ask for gigabytes" {
    fails 1 'more than the limit of 16777217 columns' adit-print <(printf '1 90000000 1\n1 1\n')
}
