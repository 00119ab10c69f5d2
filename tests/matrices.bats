#!/usr/bin/env bats
# Matrix Market, 10x folders and NumPy arrays.

load helper

# market KIND LINE...: a file of that kind, such as 'array real general'.
market() {
    printf '%s\n' "%%MatrixMarket matrix $1" "${@:2}"
}

values() {
    adit-print --no-header --columns values "$@"
}

# refused TEXT FILE: with one line, and nothing written.
refused() {
    fails 1 "$1" adit-print "${@:2}"
    [ -z "$output" ]
}

# tenx PREFIX: two genes in three cells, as Cell Ranger 3 writes them.
tenx() {
    mkdir -p "$(dirname "$1"x)"
    market 'coordinate integer general' '%metadata_json: {}' '2 3 3' '2 1 4' '1 1 7' '1 3 2' | gzip > "$1"matrix.mtx.gz
    printf 'E1\tACTB\tGene Expression\nE2\tNA\tGene Expression\n' | gzip > "$1"features.tsv.gz
    printf 'AA-1\nCC-1\nGG-1\n' | gzip > "$1"barcodes.tsv.gz
}

is_tenx() {
    json "$1" | gives \
        '{"name":"ACTB","gene_id":"E1","feature_type":"Gene Expression","values":{"AA-1":7,"GG-1":2}}' \
        '{"name":"NA","gene_id":"E2","feature_type":"Gene Expression","values":{"AA-1":4}}'
}

# npy TYPE FORTRAN SHAPE BYTES
npy() {
    printf '\x93NUMPY\1\0v\0%-117s\n%b' "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }" "$4"
}

@test "entries come in any order; repeats are added, and zeros dropped" {
    market 'coordinate real general' '% a note' '' '3 4 7' '3 2 -1.5E-3' '1 4 2' '1 1 .5' '1 4 3' \
        '2 2 0' '3 1 nan' '3 4 0.30000000000000004' > in
    json in | gives '{"values":{"1":0.5,"4":5}}' '{"values":{}}' \
        '{"values":{"1":null,"2":-0.0015,"4":0.30000000000000004}}'
    gzip -c in | json | same - <(json in)
    sed 's/$/\r/' in | json | same - <(json in)
    sed -z 's/\n/\r/g' in | json | same - <(json in)
    sed '2,$s/ /\t  /g; s/matrix coordinate/Matrix COORDINATE/' in | head -c -1 | iconv -t UTF-16 | json | same - <(json in)
    market 'coordinate pattern general' '2 1e+05 1' '% here too' '2 1e+05' | values | gives '' 100000:1
}

@test "a triangle is mirrored" {
    market 'coordinate integer symmetric' '2 2 2' '1 1 3' '2 1 4' | values | gives 1:3,2:4 1:4
    market 'coordinate pattern symmetric' '2 2 1' '1 2' | values | gives 2:1 1:1
    market 'coordinate real skew-symmetric' '2 2 1' '2 1 4' | values | gives 2:-4 1:4
    market 'array real symmetric' '3 3' 1 2 3 4 0 6 | values | gives 1,2,3 2,4,0 3,0,6
    market 'array integer skew-symmetric' '3 3' 1 2 3 | values | gives 0,-1,-2 1,0,-3 2,3,0
}

@test "an array is dense, and listed column by column" {
    market 'array real general' '2 3' 1 2.5 0 4 5 -6 | json | gives '{"values":[1,0,5]}' '{"values":[2.5,4,-6]}'
}

@test "a faulty Matrix Market file is refused, with its line" {
    faulty() {
        market "${@:2}" > in
        refused "$1" in
    }
    general='coordinate real general'
    faulty 'has 1 of the 2 entries' "$general" '2 2 2' '1 1 1'
    faulty 'more entries than the 1' "$general" '2 2 1' '1 1 1' '2 2 1'
    faulty 'in:4: row 3 is outside the stated shape' "$general" '2 2 2' '1 1 1' '3 1 1'
    faulty 'in:3: column 0 is outside' "$general" '2 2 1' '1 0 1'
    faulty "'1.5' is not the number of a row" "$general" '2 2 1' '1.5 1 1'
    faulty "'1,5' is not a number" "$general" '2 2 1' '1 1 1,5'
    faulty 'would lose digits' "$general" '2 2 1' '1 1 9007199254740993'
    faulty "expected a row, a column and a value, and found '1 1'" "$general" '2 2 1' '1 1'
    faulty 'expected a row and a column' 'coordinate pattern general' '2 2 1' '1 1 1'
    faulty 'in:2: expected the numbers of rows, columns and entries' "$general" '2 2'
    faulty 'expected the numbers' "$general"
    faulty "has 'complex'" 'coordinate complex general' '1 1 1' '1 1 1 1'
    faulty 'cannot be a pattern' 'array pattern general' '1 1'
    faulty 'is square' 'coordinate real symmetric' '2 3 0'
    faulty 'entries in both' 'coordinate real symmetric' '2 2 2' '1 2 1' '2 1 1'
    faulty 'on its diagonal' 'coordinate real skew-symmetric' '2 2 1' '1 1 1'
    faulty 'MiB of memory' "$general" '9 9 900000000000000'
    faulty 'MiB of memory' 'array real general' '9000000000000 9000000000000'
    faulty 'too large' "$general" '3000000000 2 0'
    faulty 'too large for its 1 entries' "$general" '2 30000000 1' '1 1 1'
    { market "$general" '2 2 1'; head -c 7000000 /dev/zero | tr '\0' 1; } > in
    refused 'a line runs past the limit' in
    market "$general" '1 1 1' '1 1 1' | tr ' ' , > in
    refused 'starts with the word' in
    market "$general" '9 9 1' '1 1 1' > in
    gzip < in | head -c -6 > cut.gz
    refused 'cut short' cut.gz
    fails 1 'must be the only input' adit-import in in
    fails 2 'takes no --na' adit-import --na 0 in
}

@test "many blocks give the same rows at any thread count, and count their lines" {
    awk 'BEGIN { for (cell = 1; cell <= 600; cell++) for (gene = 1 + cell % 3; gene <= 2100; gene += 3) print gene, cell, 100 + gene * cell % 7 }' > entries
    { market 'coordinate integer general' '2100 600 420000'; cat entries; } > in
    same_at_any_thread_count 'adit-import in'
    adit-filter 'row == 1400' out1 | values | same - <(awk '$1 == 1400 { print $2 ":" $3 }' entries | paste -sd ,)
    sed '400000s/$/x/; s/$/\r/' in > faulty
    refused 'faulty:400000: ' faulty
}

@test "a 10x folder names its genes and cells" {
    tenx sample/filtered/
    is_tenx sample/filtered
    is_tenx sample/
    is_tenx sample/filtered/matrix.mtx.gz
    (cd sample/filtered && gzip -dk ./*.gz && is_tenx matrix.mtx && is_tenx .)
    adit-print --table columns sample | gives name AA-1 CC-1 GG-1
    binarize sample | csv name,bits | gives 'ACTB,"AA-1,GG-1"' NA,AA-1
    values < sample/filtered/matrix.mtx | gives 1:7,3:2 1:4
}

@test "a 10x folder may hold the output, but not as one of its parts" {
    tenx sample/
    adit-import sample -o sample/a.adit
    adit-import sample -o sample/a.adit
    is_tenx sample/a.adit
    ln sample/matrix.mtx* matrix
    fails 2 'would replace this input' adit-import sample -o matrix
}

@test "Cell Ranger 2's lists, further cells, and a matrix of cells by genes" {
    market 'coordinate integer general' '3 2 2' '3 1 2' '1 2 4' > matrix.mtx
    printf 'E1\tACTB\r\nE2\t\r\n' > genes.tsv
    printf '"a"\tT\n"b"\tB\n"c"\n' > barcodes.tsv
    csv < <(adit-import .) | gives ACTB,E1,c:2 E2,E2,a:4
    adit-print --format csv --table columns . | gives name,2 a,T b,B c,
    printf 'E1\tA\tGene Expression\nE2\tB\tAntibody Capture\n' > features.tsv
    warns 'the rows include Antibody Capture' adit-import .
    adit-filter 'feature_type == "Gene Expression"' out | csv name | gives A
}

@test "GEO's names tell samples apart" {
    tenx geo/GSM1_
    tenx geo/GSM2_
    echo other | gzip > geo/GSM2_barcodes.tsv.gz
    is_tenx geo/GSM1_matrix.mtx.gz
    refused 'geo/GSM1_matrix.mtx.gz and geo/GSM2_matrix.mtx.gz are of different samples' geo
    tar -cf raw.tar geo/GSM[12]_b* geo/GSM1_m*
    refused 'unpack the archive, and name the matrix of one' raw.tar
    for part in matrix.mtx features.tsv barcodes.tsv; do
        mv "geo/GSM1_$part.gz" "x.${part/./_day1.}.gz"
    done
    is_tenx x.matrix_day1.mtx.gz
}

@test "a 10x archive is read in any order, and other archives as before" {
    tenx a/
    tar -czf a.tgz a/matrix* a/barcodes* a/features*
    zip -qr a.zip a
    is_tenx a.tgz
    is_tenx a.zip
    printf 'gene\tx\ng1\t2\n' > genes.tsv
    zip -q table.zip genes.tsv
    adit-import table.zip | csv | gives g1,2
}

@test "lists that do not fit are refused" {
    tenx a/
    printf 'barcode\na\nb\nc\n' | gzip > a/barcodes.tsv.gz
    refused 'a/barcodes.tsv.gz: it has 4 lines, and a/matrix.mtx.gz has 3 columns' a
    printf 'a\nb\tx\nc\n' > a/barcodes.tsv.gz
    refused 'barcodes.tsv.gz:2: it has 2 cells' a
    printf 'a\n\xe9\nc\n' > a/barcodes.tsv.gz
    refused 'barcodes.tsv.gz:2: this is not UTF-8' a
    rm a/barcodes.tsv.gz
    refused 'there is no barcodes.tsv beside it' a
    warns 'its columns are numbered' adit-import a/matrix.mtx.gz
    values out | gives 1:7,3:2 1:4
    echo E1 > a/features.tsv.gz
    refused 'it has 1 line, and a/matrix.mtx.gz has 2 rows' a
    printf 'E1,A\nE2,B\n' > a/features.tsv.gz
    refused 'must be parted by tabs' a
    echo E1 > a/features.tsv.gz
    echo 1,2 > a/matrix.mtx.gz
    refused 'starts with the word %%MatrixMarket' a
}

@test "NumPy's floats, integers and booleans, in either order of bytes" {
    npy '<f8' False 1, '\x9a\x99\x99\x99\x99\x99\xb9\x3f' | values | gives 0.1
    npy '>f4' False '1, 2' '\xbf\xc0\0\0\x7f\xc0\0\0' | json | gives '{"values":[-1.5,null]}'
    npy '<f2' False '1L, 4L' '\0\x3c\x01\0\xff\xfb\0\x7c' | values | gives 1,5.960464477539063e-08,-65504,Inf
    npy '>i2' False 2, '\xff\xfe\1\0' | values | gives -2 256
    npy '<u4' False 1, '\xff\xff\xff\xff' | values | gives 4294967295
    npy '<i8' False 1, '\0\0\0\0\0\0\xe0\xff' | values | gives -9007199254740992
    npy '|b1' False 2, '\1\0' | gzip | values | gives 1 0
    npy '|u1' False '0, 3' '' | adit-info --count | gives 0
    printf '\x93NUMPY\2\0t\0\0\0%-115s\n\xff' '{"shape":(1,1),"fortran_order":False,"descr":"|i1"}' | values | gives -1
}

@test "an array in Fortran's order has the same rows" {
    npy '|i1' False '2, 3' '\1\2\3\4\5\6' | values | gives 1,2,3 4,5,6
    npy '|i1' True '2, 3' '\1\4\2\5\3\6' | values | gives 1,2,3 4,5,6
    seq -w 0 99999 > digits
    { npy '|u1' False '100000, 6' ''; cat digits; } > c.npy
    { npy '|u1' True '100000, 6' ''; for place in 1 2 3 4 5; do cut -c $place digits | tr -d '\n'; done; tr -d 0-9 < digits; } > f.npy
    same_at_any_thread_count 'adit-import f.npy'
    adit-import c.npy | same - out1
    adit-filter 'row == 98766' out1 | values | gives 57,56,55,54,53,10
}

@test "a faulty NumPy file is refused" {
    faulty() {
        npy "${@:2}" > in
        refused "$1" in
    }
    faulty 'needs 6 bytes of numbers, and it has 5; it was cut short' '|i1' False '2, 3' 12345
    faulty 'each array in a file of its own' '|i1' False 1, 12
    faulty 'cut short' '<f8' True '9000000000000, 9000000000000' 1
    faulty 'no columns' '<f8' False '9000000000000, 0' ''
    faulty '3 dimensions' '|i1' False '1, 1, 1' 1
    faulty '0 dimensions' '|i1' False '' 1
    faulty "its type is '|O'" '|O' False 1, 1
    faulty "its type is '<c8'" '<c8' False 1, 12345678
    faulty 'header is damaged' '|i1' Maybe 1, 1
    faulty 'header is damaged' '|i1' False -1, 1
    head -c 50 in > short
    refused 'header is damaged or cut short' short
    npy x False 1, 1 | sed "s/'x'/[()/" > in
    refused 'records with fields' in
    printf '\x93NUMPY\4\0\0\0\0\0' > in
    refused 'version 4' in
    npy '<u8' False 1, '\xff\xff\xff\xff\xff\xff\xff\xff' > in
    fails 1 'would lose digits' adit-import in -o out
    [ ! -e out ]
}
