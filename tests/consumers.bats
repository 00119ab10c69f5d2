#!/usr/bin/env bats
# What leaves adit for other people and programs.

load helper

staff() {
    seq 60 | awk 'BEGIN { print "age,phone,pin,pay" }
        { print $1 % 19 ",private" $1 % 4 "," 987650 + $1 % 7 "," 5 * ($1 % 19) + $1 % 2 }' > staff.csv
}

# shows_only_used: the report on standard input has the column `age`, and no phone or pin.
shows_only_used() {
    cat > report.html
    grep -q '>age</th>' report.html
    run -1 grep -E 'private|98765|987,65' report.html
}

@test "a report shows no column that a tool was told to ignore" {
    staff
    for miner in gria-fit c45-train; do
        $miner -q --ignore phone --ignore pin staff.csv -o model
        adit-predict model staff.csv | adit-plot -f html | shows_only_used
        adit-predict model staff.csv | adit-filter -c age,phone,pin 'row > 0' | adit-plot -f html |
            shows_only_used
    done
    moga-cluster -q -k 2 --ignore phone --ignore pin staff.csv | adit-plot -f html | shows_only_used
}

@test "an identifier that is ignored names nothing" {
    seq 12 | awk 'BEGIN { print "id,size" } { print "private" $1 "," ($1 % 2 ? "S" : "L") }' > ids.csv
    itemize --ignore id ids.csv | csv name | same - <(seq 12)
}

@test "a result's own column stays, though the input had an ignored one of its name" {
    staff
    sed -i 1s/phone/term/ staff.csv
    gria-fit --ignore term staff.csv | adit-plot -f html | grep -c '>term</th>.*' > count
    sed -i 1s/term/phone/ staff.csv
    gria-fit --ignore phone staff.csv | adit-plot -f html | grep -c '>term</th>.*' | same - count
}

@test "the members of a column that was cut or ignored leave the stream with it" {
    staff
    itemize --basket age --item phone staff.csv -o baskets
    zstd -dc baskets | grep -aq private
    adit-filter --columns name 'row > 0' baskets -o names
    adit-info --count names | gives 19
    zstd -dc names > unpacked
    run -1 grep -a private unpacked

    printf '{"town":"%s","phones":["private%d"]}\n' A 1 B 2 A 3 > people.jsonl
    itemize --wide --ignore phones people.jsonl | zstd -dc > unpacked
    grep -aq town=A unpacked
    run -1 grep -a private unpacked
}

@test "a gene set lists no row by its number among names" {
    printf '%s\n' probe,entrez,a,b,c p1,7157,9,9,1 p2,,9,9,1 p3,672,9,9,1 > probes.csv
    binarize --name entrez probes.csv | bibit-gen > found
    warns "leave out the matrix's 1 row with no name" adit-print --format gmt found
    cut -f 3- out | gives $'7157\t672'
    adit-print --format gmt --index found | cut -f 3- | gives $'1\t2\t3'
}

@test "a CSV record is never an empty line" {
    printf '%s\n' a,b 1,x ,y 3, > gaps.csv
    adit-print -f csv -c a gaps.csv | gives a 1 '""' 3
    adit-print -f csv -c b gaps.csv | gives b x y '""'
}

@test "--bom marks CSV as UTF-8" {
    printf '%s\n' town,n Köln,1 > towns.csv
    adit-print --bom towns.csv -o marked.csv
    gives $'\xef\xbb\xbftown,n' Köln,1 < marked.csv
    adit-print -f csv marked.csv | same - towns.csv
    fails 2 '--bom is for --format csv' adit-print --bom towns.csv
}

@test "a long label for Graphviz is broken into lines and strings, between letters" {
    long=x$(printf 'é%.0s' {1..9000})
    printf '%s\n' v,class "$long",a "$long",a short,b short,b > long.csv
    c45-train --unpruned long.csv | adit-print -f dot > tree.dot
    tr '"' '\n' < tree.dot | iconv -f utf-8 -t utf-8 | awk 'length > 1010 { exit 1 }'
    sed 's/\\n" + "//g' tree.dot | grep -qF "label=\"= $long\""
}
