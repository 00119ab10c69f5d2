#!/usr/bin/env bats
# What a format's own program reads is read, and the rest is refused.

load helper

# bgzip_block TEXT: a gzip member with the extra field that bgzip writes.
bgzip_block() {
    printf '\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\0\0'
    printf '%b' "$1" | gzip -n | tail -c +11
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
    named 'Matrix Market' '%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 4\n'
    named NumPy '\x93NUMPY\x01\0v\0{}'
    named Parquet 'PAR1\x15\x04\x15'
    named HDF5 '\x89HDF\r\n\x1a\n\0\0'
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
