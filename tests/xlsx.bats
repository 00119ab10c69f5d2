#!/usr/bin/env bats
# The sheets of an .xlsx file, which every tool reads.

load helper
load workbook

@test "a workbook is told by its content, from a file or a pipe, packed or not" {
    simple
    json in.xlsx | gives '{"a":1,"b":2.5}'
    gzip < in.xlsx | csv | gives 1,2.5
    zip -q outer.zip in.xlsx
    csv < outer.zip | gives 1,2.5
    (cd book && zip -qr - . | cat) | adit-import --from xlsx | csv | gives 1,2.5
    printf 'a,b\n3,4\n' > more.csv
    adit-import in.xlsx more.csv in.xlsx | csv | gives 1,2.5 3,4 1,2.5
    adit-import more.csv in.xlsx | csv | gives 3,4 1,2.5
}

@test "each file has its own separator and encoding" {
    sheet "$(texts a b)" "$(texts é)$(numbers 1)"
    printf 'a\tb\nn\xe9\t2\n' > more.tsv
    adit-import --encoding windows-1252 in.xlsx more.tsv | csv | gives é,1 né,2
    adit-import -s tab --encoding windows-1252 more.tsv in.xlsx | csv | gives né,2 é,1
    sheet "$(texts café tea)"
    printf 'milk\ttea\n' > more.tsv
    itemize in.xlsx more.tsv | csv items | gives '"café,tea"' '"milk,tea"'
    itemize -s tab --encoding windows-1252 more.tsv in.xlsx | csv items | gives '"milk,tea"' '"café,tea"'
}

@test "text is read as numbers, and true numbers ignore --decimal" {
    sheet "$(texts n v)" "$(numbers 1)$(texts 1.10)" "$(numbers 2)$(texts 1.1)"
    csv v < in.xlsx | gives 1.1 1.1
    adit-import --type v=string in.xlsx | csv v | gives 1.10 1.1
    sheet "$(texts v)" "$(texts 1,2)" "$(texts 3,4)" "$(numbers 5)"
    csv < in.xlsx | gives 1.2 3.4 5
    sheet "$(texts x y)" "$(numbers 1.5)$(texts 1,2)" "$(numbers 2.5 0.5)"
    adit-import --decimal , in.xlsx | json | gives '{"x":1.5,"y":1.2}' '{"x":2.5,"y":0.5}'
}

@test "no row is a comment" {
    sheet "$(texts who n)" "$(texts ann)$(numbers 1)" "$(texts '# 1 fan')" "$(texts bob)$(numbers 2)"
    csv < in.xlsx | gives ann,1 '# 1 fan,' bob,2
    sheet "$(texts tea)" "$(texts '# 1 fan')"
    itemize in.xlsx | csv items | gives tea '# 1 fan'
}

@test "members may be in any order, and behind any other" {
    sheet "$(texts a)" '<c t="s"><v>0</v></c>'
    part strings '<sst><si><t>late</t></si></sst>'
    pack xl/sheet.xml xl/workbook.xml xl/styles.xml xl/_rels _rels xl/strings.xml
    csv < in.xlsx | gives late
    echo note > book/note
    pack note xl _rels
    csv < in.xlsx | gives late
    mv book/xl/*.xml book
    relations officeDocument:workbook.xml > book/_rels/.rels
    relations worksheet:sheet.xml sharedStrings:strings.xml > book/_rels/workbook.xml.rels
    pack sheet.xml strings.xml workbook.xml _rels
    adit-import in.xlsx | csv | gives late
}

# two_sheets: the sheet that is there becomes May, and the rows given are April, in front of it.
two_sheets() {
    mv book/xl/sheet.xml book/xl/other.xml
    sheet "$@"
    part workbook '<workbook><sheets><sheet name="Plot" r:id="r5"/><sheet name="April" r:id="r1"/>
        <sheet name="May" sheetId="9" r:id="r4"/></sheets></workbook>'
}

@test "where several sheets hold tables, --sheet chooses" {
    sheet "$(texts a b)" "$(numbers 7 8)"
    two_sheets "$(texts a b)" "$(numbers 1 2)"
    fails 1 "in.xlsx: the sheets 'April', 'May' all hold tables; read one with --sheet NAME" adit-print in.xlsx
    adit-import --sheet may in.xlsx | csv | gives 7,8
    fails 2 "no sheet 'June', only 'April', 'May'" adit-import --sheet June in.xlsx
    printf 'a,b\n0,0\n' > more.csv
    gzip -k in.xlsx
    adit-import --sheet all in.xlsx more.csv - < in.xlsx.gz | csv | gives 1,2 7,8 0,0 1,2 7,8
    itemize --sheet all --baskets --header in.xlsx | csv items | gives '"1,2"' '"7,8"'
    two_sheets "$(texts a c)" "$(numbers 1 2)"
    fails 1 'in.xlsx[May]: its columns are not those of in.xlsx[April]' adit-import --sheet all in.xlsx in.xlsx
}

@test "a cover, an empty sheet and a hidden one are no tables" {
    simple
    two_sheets "$(texts 'Doses, by week')" "$(texts 'Ask Ann')"
    warns "in.xlsx: passed over the sheet 'April'" json in.xlsx
    gives '{"a":1,"b":2.5}' < out
    sheet '<c/>'
    json in.xlsx 2>&1 | gives '{"a":1,"b":2.5}'
    sheet "$(texts n)" "$(numbers 4)"
    fails 1 'all hold tables' adit-print in.xlsx
    part workbook "$(sed 's/name="April"/& state="hidden"/' book/xl/workbook.xml)"
    json in.xlsx | gives '{"a":1,"b":2.5}'
    adit-import --sheet April in.xlsx | json | gives '{"n":4}'
}

# merge RANGE...
merge() {
    part sheet "$(sed "s|</sheetData>|&<mergeCells>$(printf '<mergeCell ref="%s"/>' "$@")</mergeCells>|" book/xl/sheet.xml)"
}

@test "a merged cell fills its range, but for a title, and rows and columns without values" {
    sheet "$(texts Visits)" "$(texts ward am pm)" "$(texts east)$(numbers 1 2)" "<c/>$(numbers 3)" '<c/>' \
        "$(texts west)$(numbers 5 6)" "<c/>$(numbers 7 8)" "<c/>$(numbers 9 4)"
    merge A6:A7 A1:C1 B4:C4 A3:A5 C8:D8 :B0 ZZZ3:A1
    csv < in.xlsx | gives east,1,2 east,3,3 west,5,6 west,7,8 ,9,4
    sheet "$(texts a b c)" "$(numbers 1)<c/>$(numbers 2)"
    merge A2:B2
    csv < in.xlsx | gives 1,1,2
    sheet "$(texts a)<c/>$(texts c)" "$(numbers 1)<c/>$(numbers 2)"
    merge A1:B1 A2:B2
    adit-import --header in.xlsx | csv a,c | gives 1,2
    adit-import --header in.xlsx | csv | grep -v 1,1
}

@test "an inline string is read once, though it has a value beside it" {
    sheet "$(texts a b)" '<c t="inlineStr"><v>12</v><is><t>12</t></is></c><c t="inlineStr"><is><t>x</t></is><v>x</v></c>'
    csv < in.xlsx | gives 12,x
}

@test "formulas that are all saved as 0, for a spreadsheet to compute, are missing" {
    sheet "$(texts a b)" "$(numbers 1)<c><f>A2</f><v>0</v></c>" "$(numbers 0 5)"
    csv < in.xlsx | gives 1,0 0,5
    part workbook "$(sed 's|</sheets>|&<calcPr fullCalcOnLoad="1"/>|' book/xl/workbook.xml)"
    warns '1 formula was never computed' csv < in.xlsx
    gives 1, 0,5 < out
    sheet "$(texts a b)" "$(numbers 0)<c><f>A2</f><v>0</v></c>" "$(numbers 5)<c><f>A3</f><v>5</v></c>"
    csv < in.xlsx | gives 0,0 5,5
}

@test "strings have their runs joined, their escapes undone and no phonetics" {
    sheet "$(texts n text)" "$(numbers 1)<c t='s'><v>1</v></c>" "$(numbers 2)<c t='s'><v>2</v></c>" \
        "$(numbers 3)<c t='s'><v>0</v></c>" "$(numbers 4)$(texts 'a,"b";&#9;_xD83D__xDE00_')"
    part strings '<x:sst xmlns:x="x"><x:si><x:t/></x:si>
        <si> <r><rPr><b/></rPr><t>東</t></r> <r><t>京</t></r><rPh><t>トウ</t></rPh><phoneticPr/></si>
        <si><t>a_x000D_&#10;b_x005F_x000D_ _x12_</t></si></x:sst>'
    json --columns text in.xlsx | gives '{"text":"東京"}' '{"text":"a\u000d\nb_x000D_ _x12_"}' \
        '{"text":null}' '{"text":"a,\"b\";\t😀"}'
}

@test "gaps are missing, and titles, blank rows and an empty margin are passed over" {
    sheet "<row r='2'><c r='B2' t='str'><v>Doses, 2024</v></c></row>" \
        "<row r='4'><c r='A4' s='1'/>$(texts x y z)</row>" \
        "<row r='5'><c r='B5'><v>1</v></c><c r='D5'><v>3</v></c></row>" "<row r='6'><c r='F6'/></row>" \
        "<row r='9'><c r='C9'><v>5</v></c></row>" "<c r='B10'><v>7</v></c>$(numbers 8 9)"
    warns 'in.xlsx: left out line 2 (title)' json in.xlsx
    gives '{"x":1,"y":null,"z":3}' '{"x":null,"y":5,"z":null}' '{"x":7,"y":8,"z":9}' < out
}

@test "numbers, booleans, errors and formulas give their values" {
    sheet "$(texts x ok f code)" \
        "$(numbers 0.10000000000000001)<c t='b'><v>1</v></c><c><f>1+1</f><v>2</v></c>$(texts 007)" \
        "$(numbers 1E5)<c t='b'><v>0</v></c><c t='e'><f>NA()</f><v>#N/A</v></c><c t='str'><f>A1</f><v>8</v></c>" \
        "$(numbers -1.5E-3)$(texts NA)<c><f>A1</f><v/></c><c t='str'><f>A1</f><v/></c>"
    warns '1 formula was never computed' json in.xlsx
    gives '{"x":0.1,"ok":"TRUE","f":2,"code":"007"}' '{"x":100000,"ok":"FALSE","f":null,"code":"8"}' \
        '{"x":-0.0015,"ok":null,"f":null,"code":null}' < out
    sheet "$(texts x y)" "$(numbers 1 2)" "<row r='7'><c t='e'><v>#DIV/0!</v></c>$(numbers 3)</row>" "$(numbers 4 5)"
    csv < in.xlsx | gives 1,2 ,3 4,5
}

# dated STYLE:DAYS...
dated() {
    local rows=()
    for cell; do
        rows+=("<c s='${cell%:*}'><v>${cell#*:}</v></c>")
    done
    sheet "$(texts when)" "${rows[@]}"
    part styles '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]dd/mm/yyyy\ hh:mm;@"/>
        <numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;\h_m"/><numFmt numFmtId="166" formatCode="[h]:mm"/>
        <numFmt numFmtId="167" formatCode="mmm"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/><xf numFmtId="165"/>
        <xf numFmtId="166"/><xf numFmtId="167"/></cellXfs></styleSheet>'
    adit-import --header in.xlsx | csv
}

@test "dates and times become ISO 8601 by their formats, from either epoch" {
    dated 1:45351 1:45351.5 2:0.75000579 3:45351.999999999 4:45351 5:1.5 6:1 1:59 1:60 1:61 0:61 1:3000000 |
        gives 2024-02-29 2024-02-29T12:00:00 18:00:00.500 2024-03-01T00:00:00 45351 36:00:00 \
            1900-01-01 1900-02-28 1900-02-29 1900-03-01 61 3000000
    part workbook '<workbook><workbookPr date1904="1"/><sheets><sheet name="Data" r:id="r1"/></sheets></workbook>'
    dated 1:0 1:60 1:43889 | gives 1904-01-01 1904-03-01 2024-02-29
}

@test "itemize and vectorize read sheets" {
    sheet "$(texts milk 'rye bread')" "$(texts milk)"
    itemize in.xlsx | json --columns items | gives '{"items":["milk","rye bread"]}' '{"items":["milk"]}'
    sheet "$(texts name text)" "$(texts a 'red apples')" "$(texts b 'red, ripe pears')"
    vectorize in.xlsx | csv name | gives a b
    vectorize --text text < in.xlsx | csv name | gives a b
    fails 1 'this is a workbook, which has no lines; use --text' vectorize --lines in.xlsx -o x
}

@test "other zips are read as archives, though they start like a workbook" {
    mkdir xl
    printf 'a,b\n1,2\n' > xl/t.csv
    zip -qr t.zip xl
    csv < t.zip | gives 1,2
    echo 'red apples' > xl/u.txt
    zip -q t.zip xl/u.txt
    vectorize t.zip | csv name | gives xl/t.csv xl/u.txt
    fails 1 'not an .xlsx workbook' adit-import --from xlsx t.zip -o x
    fails 1 'not an .xlsx workbook' adit-import --from xlsx xl/t.csv -o x
}

@test "other Office files get advice" {
    simple
    relations officeDocument:word/document.xml > book/_rels/.rels
    pack
    fails 1 'this is an Office document' vectorize in.xlsx -o x
    relations officeDocument:xl/workbook.bin > book/_rels/.rels
    pack
    fails 1 'binary .xlsb workbook' adit-print in.xlsx
    printf '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0' > old
    fails 1 'old: this is an old Office file such as .xls' adit-print old
    printf application/vnd.oasis.opendocument.spreadsheet > mimetype
    zip -qr0 in.ods mimetype book
    fails 1 'OpenDocument spreadsheet (.ods)' adit-print in.ods
    fails 1 'this is a Feather or Arrow file; save it as Parquet' adit-print <(printf 'ARROW1\0\0')
    fails 1 'this is a Python pickle; save it as Parquet' adit-print <(printf '\x80\x05\x95\1')
    printf 'ARROW1\nx\n' | csv | gives x
}

@test "damage is refused" {
    simple
    head -c -30 in.xlsx > short
    fails 1 'short: the zip is cut short or damaged' adit-print short
    pack -0 _rels xl
    sed 's/<v>2\.5/<v>3.5/' in.xlsx > changed
    fails 1 'bad CRC' adit-print changed
    sheet '<c t="s"><v>0</v></c>'
    fails 1 "row 1: a cell refers to string '0'" adit-print in.xlsx
    sheet '<row r="2"/>' '<row r="1"/>'
    fails 1 'the row after row 2 is out of order' adit-print in.xlsx
    sheet '<c r="XFE1"/>'
    fails 1 'limit of 16384 columns' adit-print in.xlsx
    sheet '<c>'
    fails 1 'xl/sheet.xml: its XML is damaged' adit-print in.xlsx
    sheet '<c/>'
    fails 1 "no visible sheet has values" adit-print in.xlsx
    rm book/xl/styles.xml
    pack
    fails 1 'xl/styles.xml: this part of the workbook is missing' adit-print in.xlsx
}

# repeated COUNT TEXT
repeated() {
    head -n "$1" < <(yes "$2")
}

@test "DTDs and bombs are refused" {
    simple
    part strings '<!DOCTYPE sst [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><sst><si><t>&b;</t></si></sst>'
    fails 1 'xl/strings.xml: it has a DTD' adit-print in.xlsx
    part strings "$(repeated 100 '<a>')"
    fails 1 'nested deeper than the limit of 64' adit-print in.xlsx
    part strings "<sst><si><t>$(repeated 200000 abcdefg)</t></si></sst>"
    fails 1 'a cell is over the limit of 1 MiB' adit-print in.xlsx
    part strings "<sst a='$(repeated 600000 abcdefg)'/>"
    fails 1 'a tag or a comment is over the limit' adit-print in.xlsx
    { echo '<sst>' && repeated 60000 "$(printf '%1000s' '')"; } > book/xl/strings.xml
    pack
    fails 1 'over the limit of 200 times its size' adit-print in.xlsx
    part strings '<sst/>'
    sheet '<c r="XFD1"><v>1</v></c>' "$(repeated 20000 '<row><c><v>1</v></c></row>')"
    fails 1 "over the limit of 200 times the file's size" adit-print in.xlsx
}

@test "a sheet's units, totals and footnotes are left out" {
    sheet "$(texts site flow)" "$(texts unit l/s)" "$(texts Ulm)$(numbers 1.125)" "$(texts Kiel)$(numbers 2.5)" \
        "$(texts Total)<c><f>SUM(B3:B4)</f><v>3.625</v></c>" "$(texts 'Source: the survey')"
    warns 'left out lines 2 (units or headings), 5 (totals), 6 (footnote)' json in.xlsx
    gives '{"site":"Ulm","flow":1.125}' '{"site":"Kiel","flow":2.5}' < out
}
