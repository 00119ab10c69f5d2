#!/usr/bin/env bats
# The text reader, which every tool shares.

load helper

clean() {
    printf 'gene,code,dose,note\nBRCA1,007,1.5,caf\303\251\nNA,012,-0.25,"a ""b"""\nTP53,130,,x\n'
}

# Standard input reads as the clean table does, from a file and from a pipe.
reads_as_clean() {
    cat > table
    for got in "$(json -q table)" "$(json -q < <(cat table))"; do
        gives '{"gene":"BRCA1","code":"007","dose":1.5,"note":"café"}' \
            '{"gene":"NA","code":"012","dose":-0.25,"note":"a \"b\""}' \
            '{"gene":"TP53","code":"130","dose":null,"note":"x"}' <<< "$got"
    done
}

# table TEXT [OPTION]...: the table that printf makes of TEXT, as CSV.
table() {
    printf '%b' "$1" | adit-import -q "${@:2}" | adit-print --format csv
}

types() {
    printf '%b' "$1" | adit-info -q | awk '/^  / { print $1 }' | paste -sd ' '
}

@test "separators, line ends and padding" {
    clean | reads_as_clean
    for separator in '\t' ';' '|' ' , '; do
        clean | sed "s/,/$separator/g" | reads_as_clean
    done
    clean | sed 's/$/\r/' | reads_as_clean
    clean | tr '\n' '\r' | reads_as_clean
    clean | head -c -1 | reads_as_clean
    clean | sed 's/$/,,/' | reads_as_clean
    clean | sed '2,$s/$/,/' | reads_as_clean
    clean | sed 's/,,/,?,/; s/,/   /g; s/^/ /' | reads_as_clean
    { echo 'sep=:'; clean | tr , :; } | reads_as_clean
}

@test "titles, comments and blank rows" {
    { printf 'Doses, spring\n\n'; clean; } | reads_as_clean
    { printf 'Doses,,,\nby the lab,,,\n,,,\n'; clean; } | reads_as_clean
    { echo '# a, b, c, d'; clean | sed '3i# remark\n'; echo ,,,; } | reads_as_clean
    { echo Doses; clean; } > titled
    warns 'titled: left out line 1 (title)' adit-import titled
}

@test "text is UTF-8, or says what it is by a byte order mark or --encoding" {
    { printf '\357\273\277'; clean; } | reads_as_clean
    for encoding in UTF-16 UTF-32; do
        clean | iconv -f UTF-8 -t $encoding | reads_as_clean
        clean | iconv -f UTF-8 -t $encoding | adit-import --encoding latin1 | reads_as_clean
    done
    for encoding in UTF-16BE utf-16le windows-1252 macintosh CP850 EUC-JP; do
        clean | iconv -f UTF-8 -t $encoding > saved
        adit-import --encoding $encoding saved | reads_as_clean
        fails 1 --encoding adit-import saved -o out
    done
    printf 'a\n\360\237\247\254\n' | iconv -f UTF-8 -t UTF-16 | csv | gives 🧬
    { echo a; seq 100000 | sed 's/.*/東京/'; } | iconv -f UTF-8 -t SHIFT_JIS > saved
    adit-print --encoding shift_jis saved | uniq -c | xargs | gives '1 a 100000 東京'
}

@test "bytes that are not text are refused, by their line" {
    fails 1 ':3: this is not UTF-8' adit-import <(printf 'a\n\303\251\n\351\n')
    fails 1 ':1: this is not UTF-8' adit-import <(printf 'caf\351,b\n1,2\n')
    fails 1 ':3: this is not UTF-8' adit-import --encoding shift_jis <(printf 'a\nb\n\377\n')
    fails 1 'neither text nor a record stream' adit-import <(printf '\1\2\0\0\0\3')
    fails 2 'iconv -l' adit-import --encoding klingon /dev/null
    printf '# caf\351\na,b\n1,2\n' | csv | gives 1,2
}

@test "below the leading comments, a line that fits the table is a row" {
    printf '# made,today\ntag,who\n#ai,ann\n# 1 best,bob\n# a remark\nml,cy\n' | csv |
        gives '#ai,ann' '# 1 best,bob' ml,cy
    printf '#ai,ann\n#ml,bob\n' | adit-import --no-header | csv | gives '#ai,ann' '#ml,bob'
    printf '#ai,ann\nml,bob\n' | adit-import --no-header | csv | gives '#ai,ann' ml,bob
    printf '#ai,ann\nml,bob\nx,3\n' | adit-import --no-header | csv | gives '#ai,ann' ml,bob x,3
    warns 'left out line 1 (comment)' adit-print --format csv <(printf '#made today\nx y\n1 2\n3 4\n')
    gives x,y 1,2 3,4 < out
}

@test "between commas, a comma is decimal only by --decimal" {
    printf 'k,v\na,"1,2"\nb,"3,25"\n' > in.csv
    warns --decimal adit-import in.csv
    csv v < out | gives '"1,2"' '"3,25"'
    adit-import --decimal , -s , in.csv | csv v | gives 1.2 3.25
    adit-import --decimal , in.csv | csv v | gives 1.2 3.25
    fails 1 --decimal binarize in.csv
    printf 'k\tv\na\t1,2\n' | csv v | gives 1.2
}

@test "a first column of text is the identifier only if none of it repeats" {
    for rows in 31 50 90; do
        seq $rows | awk 'BEGIN { print "city,n" } { print "c" $1 % 30 "," $1 }' | adit-info > info
        grep -E 'string +data +city' info
    done
    seq 30 | awk 'BEGIN { print "city,n" } { print "c" $1 "," $1 }' | adit-info | grep -E 'string +identifier +city'
}

@test "compressed files and archives" {
    for packer in gzip bzip2 xz zstd; do
        clean | $packer | reads_as_clean
        { clean | head -c 30 | $packer; clean | tail -c +31 | $packer; } | reads_as_clean
    done
    mkdir __MACOSX
    clean > données.csv
    echo litter > __MACOSX/._données.csv
    zip -qr - données.csv __MACOSX | reads_as_clean
    tar cz données.csv | reads_as_clean
    fails 1 'several files' adit-import <(tar c données.csv table)
}

@test "damaged compression is refused" {
    for packer in gzip bzip2 xz zstd; do
        seq 5000 | $packer > whole
        fails 1 'cut short' adit-import <(head -c -3 whole)
        fails 1 "$packer data" adit-import <(cat whole; head -c 200 whole; echo rubbish; tail -c +209 whole)
    done
}

@test "headers" {
    table '1,2\n3,4\n' | gives 1,2 1,2 3,4
    table 'a\tb\n"r1"\t1\t2\n"r2"\t3\t4\n' | gives name,a,b r1,1,2 r2,3,4
    table '10\t20\n5\t1\t2\n6\t3\t4\n' | gives name,10,20 5,1,2 6,3,4
    table ',0,1\n0,7,8\n1,9,9\n' | gives name,0,1 0,7,8 1,9,9
    table 'gene,0,0.5,2\ng1,4,3,9\n' | gives gene,0,0.5,2 g1,4,3,9
    table 'g1,4.5,3\ng2,1,2\n' | gives 1,2,3 g1,4.5,3 g2,1,2
    table '#gene\ta\nx\t1\ny\t2\n' | gives '#gene,a' x,1 y,2
    table 'a,a,\n1,2,3\n' | gives a,a,3 1,2,3
    table 'a,b\n' | gives a,b
    table '1,2\n3,4\n' --header | gives 1,2 3,4
    table 'a,b\nc,d\n' --no-header | gives 1,2 a,b c,d
}

@test "quotes" {
    table 'a,b\n"x,\ny",1\n5" disk,2\n' | gives a,b '"x,' 'y",1' '"5"" disk",2'
    table 'a\tb\n"Big" Ben\t1\n"open\t2\n' | gives a,b '"""Big"" Ben",1' '"""open",2'
    fails 1 ':3: a quote opens here' adit-import <(printf 'a,b\n1,2\n"x,3\n4,5\n6,7\n')
}

@test "types" {
    types 'a,b,c,d,e,f\n1,1,007,1E5,1e-07,1E5\n2,2.5,1,3,2,0.5\n' |
        gives 'int float string float float float'
    types 'a,b\n1,12345678901234567890\n' | gives 'int string'
    table 'a,b\n1,NA\n2,?\n3,N/A\n4,NaN\n5,null\n6,#N/A\n7,-\n8,5\n' --na - | tail -n +8 | gives 7, 8,5
    table 'a,b\n01,x\n2,y\n' --type a=int --type b=nominal | gives a,b 1,x 2,y
    fails 1 ":3: 'x' in column 'a' is not a whole number" adit-import --type a=int <(printf 'a\n1\nx\n')
    fails 2 "the nearest is 'dose'" adit-import --type dos=int <(clean)
    fails 2 'COLUMN=int' adit-import --type dose=real <(clean)
}

@test "types come from all of a pipe that is too large to keep in memory" {
    { echo n,x; seq -f '%.0f,1234567890123456' 900000; echo C17,0.5; } > late.csv
    adit-import -q < <(cat late.csv) | adit-filter 'row == 1 or row > 900000' | json |
        gives '{"n":"1","x":1234567890123456}' '{"n":"C17","x":0.5}'
    TMPDIR=/nowhere fails 1 'set TMPDIR' adit-import < late.csv
}

@test "several files are judged together" {
    printf 'a,b\n1,2\n' > one
    printf 'a;b\n1.5;x\n' | gzip > two
    json -q one two | gives '{"a":1,"b":"2"}' '{"a":1.5,"b":"x"}'
    fails 1 'not those of one' adit-import one <(printf 'a,c\n1,2\n')
}

@test "decimal commas are read where they are certain" {
    table 'a;b\n1,500;2\n' | gives a,b 1.5,2
    table 'a\tb\n1,500\t0,25\n' | gives a,b 1.5,0.25
    table 'a\tb\n1,500\t2\n' --decimal , | gives a,b 1.5,2
    table 'a\n1,5\n2,5\n' --decimal , | gives a 1.5 2.5
    fails 1 '--decimal' topn --by a <(printf 'a\tb\n1,500\t2\n')
    fails 1 '--decimal' adit-import <(printf 'a\n1,5\n2,5\n')
}

@test "a faulty row is named by its line in the file" {
    fails 1 ':6: 3 fields, where the table has 2' adit-import <(printf 'a,b\n"x\ny",1\n\nz,2\nw,3,4\n')
    fails 1 ':4: 1 field, where' adit-import <(printf 'a,b\r\n1,2\r\n3,4\r\n5')
    warns ":3: 'x' in column 'b' is not a number" adit-import <(printf 'a,b\n1,2\n3,x\n5,6\n')
    fails 1 'holds no table' adit-import <(printf '\n\n')
}

@test "GCT" {
    printf '#1.2\n2\t2\nName\tDescription\ts1\ts2\n7\t12\t1\t2\nNA\tna\t4\t3\n' > a.gct
    binarize a.gct | csv | gives '7,"1,2",s2' 'NA,"4,3",s1'
    printf '#1.3\n1\t2\t2\t1\nid\tsym\tchr\ts1\ts2\nsex\tna\tna\tF\tM\np1\tX\t7\t1\t2\n' > b.gct
    binarize -q b.gct | csv | gives 'p1,"1,2",s2'
    sed 's/^sex.*/\t\t\t\t/' b.gct | binarize -q | csv | gives 'p1,"1,2",s2'
    fails 1 'it has 1 row, though its second line says 2' adit-import <(head -n 4 a.gct)
    adit-import --skip 5 a.gct | csv Name | gives 7
}

@test "SOFT and series matrix" {
    printf '%b\n' '^DATASET = GDS1' '!dataset_title = a "trial' '#GSM1 = x' '!dataset_table_begin' \
        'ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene ID' '1\tNA\t1.5\tnull\t99' '2\t"B\t3\t4\t' \
        '!dataset_table_end' > a.soft
    binarize -q --name IDENTIFIER a.soft | csv name,values | gives 'NA,"1.5,NA"' '"""B","3,4"'
    printf '%b\n' '!Series_title\t"x"' '' '!series_matrix_table_begin' '"ID_REF"\t"GSM1"\t"GSM2"' \
        '"p1"\t1\t2' '!series_matrix_table_end' > b.txt
    json b.txt | gives '{"ID_REF":"p1","GSM1":1,"GSM2":2}'
    fails 1 'no end line' adit-import <(head -n 7 a.soft)
    fails 1 'no table of values' adit-import <(head -n 3 a.soft)
    printf '%b\n' '^PLATFORM = GPL9' '!platform_table_begin' 'ID\tCHR' 'p1\t7' '!platform_table_end' > platform
    csv < platform | gives p1,7
    fails 1 'no table of values' adit-import <(cat platform - <<< '^SAMPLE = GSM1')
    fails 1 'a second table' adit-import <(cat a.soft a.soft)
}

@test "a line or a row past the limits is refused" {
    fails 1 'limit of 1048576 cells' adit-import <(seq -s , 1100000)
    without_sanitizers "it takes long there"
    fails 1 'limit of 64 MiB' adit-import <(head -c 70000000 /dev/zero | tr '\0' x)
}

@test "numbers as sample names" {
    table ',0,6,12\n7157,1.5,2.5,9\n672,3,8,1\n' | gives name,0,6,12 7157,1.5,2.5,9 672,3,8,1
    table '"","01010","01005"\n"7157",1.5,2\n"672",3,8\n' | gives name,01010,01005 7157,1.5,2 672,3,8
    table '"07","05"\n1.5,2\n3,8\n' | gives 07,05 1.5,2 3,8
    table ',2.5,1\n4,5,6\n' | gives 1,2,3 ,2.5,1 4,5,6
}

@test "a first row that is all missing is no header" {
    table 'a\tb\ng1\tNA\tNA\ng2\t1\t2\ng3\t4\t1\n' | gives name,a,b g1,, g2,1,2 g3,4,1
    table '#gene\ta\tb\ng1\tNA\tNA\ng2\t1\t2\n' | gives '#gene,a,b' g1,, g2,1,2
}

@test "a separator that is only part of the cells is passed over" {
    table 'gene,a,b\nA1BG|1,1,2\nA2M|2,5,1\nNAT1|9,5,1\n' | sed -n 1,2p | gives gene,a,b 'A1BG|1,1,2'
    table '18 8 307\t"a car"\n15 8 350\t"a van"\n' | tail -n 1 | gives '15,8,350,a van'
    table 'sample name\tx\nSample 1\t5\nSample 2\t6\n' | tail -n 1 | gives 'Sample 2,6'
    table 'Doses, spring\na;b\nx;1,5\ny;2,5\n' | gives a,b x,1.5 y,2.5
}

@test "stray quotes between tabs swallow no rows, and a row that starts with # is not lost" {
    table 'g\td\ta\nA\t"foo\t1\nB\tx\t5\nC\tbar"\t7\n' | gives g,d,a 'A,"""foo",1' B,x,5 'C,"bar""",7'
    table 'g\td\nA\t"two\nlines"\nB\tx\n' | gives g,d 'A,"two' 'lines"' B,x
    fails 1 ':3: 2 fields' adit-import <(printf 'g,a,b\nA,1,2\n#REF!,3\nB,4,1\n')
}

@test "a series matrix with an empty table says where the values are" {
    fails 1 supplementary adit-import <(printf '%b\n' '!series_matrix_table_begin' '"ID_REF"\t"GSM1"' '!series_matrix_table_end')
}

weather() {
    printf '%s\n' '% A comment, with a "quote' '' "@RELATION 'the weather'" \
        "@attribute outlook {sunny, rainy, 'never seen'}" '@Attribute temp REAL % Celsius' \
        "@attribute 'day no' integer" '@attribute note string' '@attribute at date "yyyy-MM-dd"' \
        '@attribute play{yes,no}' '@data' "rainy,8.5,1,'it\\'s, café\\n',2020-01-01,no % late" \
        '% between' 'sunny, ?, 2.0, "?", ?, yes'
}

reads_as_weather() {
    json -q | gives \
        '{"outlook":"rainy","temp":8.5,"day no":1,"note":"it'\''s, café\n","at":"2020-01-01","play":"no"}' \
        '{"outlook":"sunny","temp":null,"day no":2,"note":"?","at":null,"play":"yes"}'
}

# arff ROWS: a file with a number, a nominal and a string.
arff() {
    printf '@relation r\n@attribute n numeric\n@attribute c {b,a}\n@attribute s string\n@data\n%b' "$1"
}

@test "ARFF, however it is saved" {
    weather | reads_as_weather
    weather | sed 's/$/\r/' | gzip | reads_as_weather
    weather | iconv -f UTF-8 -t UTF-16 | reads_as_weather
    weather | iconv -f UTF-8 -t WINDOWS-1252 | adit-import --encoding windows-1252 | reads_as_weather
    { seq -f '%% %g' 50000; weather; } | reads_as_weather
    weather | sed /RELATION/d | adit-import --from arff | reads_as_weather
    arff '1\ta\tx\n2 b 5%\n3,,\n' | csv | gives 1,a,x 2,b,5% 3,,
}

@test "ARFF keeps its types, and its declared values in their order" {
    weather | adit-import | adit-info > info
    awk '/^  .* data / { print $1 }' info | paste -sd ' ' | gives 'nominal float float string date nominal'
    grep -F 'outlook (3 values)' info
    arff '1,a,x\n' | adit-import | zstd -dc | tr -cd '[:lower:]' | grep -F ba
    arff '1.10,a,x\n-9,b,y\n' | adit-import --type n=nominal --type c=string --na -9 | json |
        gives '{"n":"1.10","c":"a","s":"x"}' '{"n":null,"c":"b","s":"y"}'
}

@test "ARFF's commas, integers and escapes are Weka's" {
    arff '1,,a,x\n,2.5,b,,,y,\n3,,z\n' | sed s/numeric/integer/ | csv | gives 1,a,x 2.5,b,y 3,,z
    { arff '' && printf '%s\n' '1,a,"\374\1010\400\u001E\b\q\\"'; } | json -c s | gives '{"s":"üA0 0\u001e\u0008q\\"}'
}

@test "sparse ARFF is a table too, and files join" {
    arff '{0 2.5, 2 "x y"}\n{}\n{1 a}\n1,a,z\n' | csv | gives '2.5,b,x y' 0,b, 0,a, 1,a,z
    adit-import <(arff '1,a,x\n') <(arff '') <(arff '2,b,y') | csv | gives 1,a,x 2,b,y
    fails 1 "other values for 'c'" adit-import <(arff '') <(arff '' | sed s/b,a/a,b/)
    fails 1 "expected ARFF's @relation" adit-import <(arff '') <(echo a,b)
}

@test "faulty ARFF is named by its line" {
    fails 1 ":7: 'z' is not among the values that attribute 'c'" adit-info <(arff '1,a,x\n2,z,x\n')
    fails 1 ":6: 'x' in attribute 'n' is not a number" adit-info <(arff 'x,a,x\n')
    fails 1 ':6: 2 values, where 3' adit-info <(arff '1,a\n')
    fails 1 ':6: the row goes on' adit-info <(arff '1,a,x,y\n')
    fails 1 ':6: a quote opens' adit-info <(arff '1,a,"x\n')
    fails 1 ':6: the row ends in a weight' adit-info <(arff '1,a,x,{0.5}\n')
    fails 1 ':6: the row ends in a weight' adit-info <(arff '{0 1}, {2}\n')
    fails 1 'they run from 0 to 2' adit-info <(arff '{3 1}\n')
    fails 1 'must ascend' adit-info <(arff '{1 a, 0 1}\n')
    fails 1 'has no value' adit-info <(arff '{1}\n')
    fails 1 'no closing brace' adit-info <(arff '{0 1\n')
    fails 1 'not a whole number' adit-import --type n=int <(arff '1.5,a,x\n')
    fails 1 ":4: 's' is a relational" adit-info <(arff '' | sed s/string/relational/)
    fails 1 ":4: 's' has the type 'text'" adit-info <(arff '' | sed s/string/text/)
    fails 1 ":3: the values of 'c' have no closing" adit-info <(arff '' | tr -d '}')
    fails 1 'no @data line' adit-info <(arff '' | head -n 3)
}
