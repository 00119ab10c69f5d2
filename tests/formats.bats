#!/usr/bin/env bats
# What a format's own program reads is read, and the rest is refused.

load helper

# bgzip_block TEXT: a gzip member with the extra field that bgzip writes.
bgzip_block() {
    printf '\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\0\0'
    printf '%b' "$1" | gzip -n | tail -c +11
}

@test "gzip reads the same in pieces of any size, and never as other data" {
    ${ADIT_EMULATOR:+"$ADIT_EMULATOR"} "$ADIT_BUILD/tests/unit/gzip"
}

@test "a bgzip file needs its end block" {
    { bgzip_block 'a,b\n1,2\n' && bgzip_block '3,4\n'; } > cut.gz
    fails 1 'cut.gz: cut short, before the block that ends a bgzip file' adit-print cut.gz
    { cat cut.gz && bgzip_block '' && echo 5,6 | gzip; } | csv | gives 1,2 3,4 5,6
}

@test "packings that are not read get advice to unpack" {
    seq 300 > t.csv
    zip -q t.zip t.csv
    sed 's/\(PK\x03\x04....\|PK\x01\x02......\)\x08\x00/\1\x09\x00/g' t.zip > deflate64.zip
    fails 1 'such as Deflate64; unpack it first' adit-print deflate64.zip
    zip -q -P word locked.zip t.csv
    fails 1 'has a password; unpack it first' adit-print locked.zip
    seq 9 | zstd -q --long=30 > long.zst
    fails 1 'unpack it first' adit-print long.zst
}

@test "a link in a zip is neither a document nor a table" {
    printf 'tea,jam\n1,2\n' > a.txt
    ln -s a.txt b.txt
    zip -qy both.zip b.txt a.txt
    warns 'skipped 1 link' vectorize --min-df 1 both.zip
    csv name < out | gives a.txt
    gzip < both.zip | csv | gives 1,2
}

@test "formats that are not read are refused by name" {
    named() {
        printf '%b' "$2" > in
        for tool in adit-import itemize vectorize binarize; do
            fails 1 "$1" "$tool" in
        done
    }
    named LIBSVM '+1 1:0.7 3:-1\r\n-1 2:1 3:0.2 \r\n-1\r\n'
    named LIBSVM '# by sklearn\n0,2 qid:1 0:1 # note\n'
    named LIBSVM "1 $(seq -f %g:1 -s ' ' 20000)"
    named "SPMF's format of utilities" '1 2 3:10:1 4 5\n2:4:4\n'
    named "SPMF's format of sequences" '@CONVERTED_FROM_TEXT\n1 2 -1 3 -1 -2\n2 -1 -2\n'
    printf '1 -1 -2\n' | itemize --baskets | adit-info --count | gives 1
    printf '1 2:1\n2 0:3\n' | adit-import --from table --no-header | csv | gives 1,2:1 2,0:3
}

@test "tables that are only like those are read" {
    printf 'PAR1,PAR2\n1,2\n' | csv | gives 1,2
    printf '1 08:15\n2 17:30\n' | adit-import --no-header | adit-info --count | gives 2
    printf '3 -1 -2\n4 5 6\n' | csv | gives 3,-1,-2 4,5,6
}

@test "a dense CLUTO matrix is a table, named by the files beside it" {
    printf '2 3\n1 2.5 3\n4 5 6\n\n' > m.mat
    csv < m.mat | gives 1,,1,2.5,3 2,,4,5,6
    printf '%s\n' x y z > m.clabel
    printf '%s\n' p q > m.rlabel
    printf '%s\n' up down > m.rclass
    adit-print --format csv m.mat | gives name,label,x,y,z p,up,1,2.5,3 q,down,4,5,6
    fails 1 'it has 1 row, though its first line says 2' adit-info <(head -n 2 m.mat)
    fails 1 ':3: 2 values, where the first line states 3' adit-import --from cluto -o x <(sed 's/ 6//' m.mat)
    printf '2 2\n1 2\n3 4\n' | csv 1,2 | gives 1,2 3,4
    printf '3 2\n1 2\n3 4\n' | csv | gives 3,2 1,2 3,4
}

@test "C5.0's names give the class's attribute, and more types" {
    printf '%s\n' 'sold. | the target' 'lot: label.' 'sold: yes, no.' 'grade: [ordered] low, high.' 'day: date.' \
        'at: time.' 'seen: timestamp.' 'kg: continuous.' > s.names
    printf '%s\n' 'a,yes,low,2024/02/29,08:30:00,2024-03-01 09:00:05,N/A' 'b,no,N/A,?,?,?,2' > s.data
    adit-print --format csv s.data | gives lot,grade,day,at,seen,kg,sold \
        a,low,2024-02-29,08:30:00,2024-03-01T09:00:05,,yes b,,,,,2,no
    echo 'c,maybe,mid,?,?,?,1' > s.test
    adit-import s.test | csv grade,sold | gives mid,maybe
    echo 'attributes included: grade, kg.' >> s.names
    adit-info s.data | awk '$2 == "data" { print $1 }' | gives nominal float nominal
    echo 'c,no,low,20240229,?,?,1' >> s.data
    fails 1 "s.data:3: '20240229' in column 'day' is no date" adit-import s.data -o x
    echo 'heavy := kg > 5.' >> s.names
    fails 1 "s.names:10: 'heavy' is defined by a formula" adit-import s.data -o x
    printf '%s\n' 'yes, no.' 'kg: continuous.' 'cm: continous.' > s.names
    fails 1 "s.names:3: 'continous' is no type" adit-import s.data -o x
}

@test "formats that declare their types give text in NFC too" {
    local apart=$'e\xcc\x81'
    printf '%s\n' '@relation r' "@attribute $apart {é,x}" @data "$apart" | json | gives '{"é":"é"}'
    printf '%s\n' 'y, n.' "$apart: é, x." > s.names
    echo "$apart,y" > s.data
    json s.data | gives '{"é":"é","class":"y"}'
    printf '%s\n' '{"e\u0301":["e\u0301"]}' "{\"$apart\":[\"$apart\"]}" | json | gives '{"é":["é"]}' '{"é":["é"]}'
    printf '1 1 1\n1 2\n' > m.mat
    echo "$apart" > m.clabel
    adit-import m.mat | csv terms | gives é:2
}
