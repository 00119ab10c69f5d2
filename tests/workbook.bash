# shellcheck shell=bash
# Builds small workbooks as in.xlsx, from parts in the folder `book`.

# relations TYPE:TARGET...: their ids are r1, r2 and so on.
relations() {
    local id=0
    echo '<Relationships>'
    for relation; do
        echo "<Relationship Id='r$((++id))' Type='x/${relation%%:*}' Target='${relation#*:}'/>"
    done
    echo '</Relationships>'
}

# part NAME XML: writes a part of the workbook, and zips it all as in.xlsx.
part() {
    printf '%s' "$2" > "book/xl/$1.xml"
    pack
}

# pack [ZIP-ARGUMENT...]
pack() {
    [ $# -gt 0 ] || set -- '[Content_Types].xml' _rels xl
    rm -f in.xlsx
    (cd book && zip -qr -nw ../in.xlsx "$@")
}

# sheet ROW...: each is a row's cells, or a whole <row>.
sheet() {
    local rows=
    if [ ! -d book ]; then
        mkdir -p book/_rels book/xl/_rels
        echo '<Types/>' > 'book/[Content_Types].xml'
        relations officeDocument:xl/workbook.xml > book/_rels/.rels
        relations worksheet:sheet.xml sharedStrings:/xl/strings.xml styles:../xl/styles.xml \
            worksheet:other.xml chartsheet:chart.xml > book/xl/_rels/workbook.xml.rels
        echo '<sst/>' > book/xl/strings.xml
        echo '<styleSheet/>' > book/xl/styles.xml
        echo '<workbook><sheets><sheet name="Data" r:id="r1"/></sheets></workbook>' > book/xl/workbook.xml
    fi
    for row; do
        [[ $row == '<row'* ]] && rows+=$row || rows+="<row>$row</row>"
    done
    part sheet "<worksheet><dimension ref='A1'/><sheetData>$rows</sheetData></worksheet>"
}

texts() {
    printf '<c t="inlineStr"><is><t>%s</t></is></c>' "$@"
}

numbers() {
    printf '<c><v>%s</v></c>' "$@"
}

simple() {
    sheet "$(texts a b)" "$(numbers 1 2.5)"
}
