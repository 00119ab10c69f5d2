#!/usr/bin/env bats

load helper

# bits TEXT [OPTION]...: each row's ones by number, the rows parted by blanks.
bits() {
    printf '%b' "$1" | binarize -q "${@:2}" | adit-print --index --no-header -c bits | paste -sd ' '
}

@test "a value at the mean is high, however the sum rounds" {
    bits '0.1,0.2,0.3\n0.3,0.2,0.1\n1,2,4\n' | gives '2,3 1,2 3'
}

@test "the other thresholds" {
    row='1,2,3,4,100\n'
    bits "$row" -t median | gives 3,4,5
    bits '1,2,3,4\n' -t median | gives 3,4
    bits "$row" -t quantile:0.75 | gives 4,5
    bits "$row" -t quantile:0.8 | gives 5
    bits "$row" -t quantile:0 | gives 1,2,3,4,5
    bits '1,3\n' -t zscore:1 | gives 2
    bits "$row" -t zscore:-0.5 | gives 3,4,5
    bits "$row" -t value:2 | gives 2,3,4,5
    fails 2 'quantile:Q (from 0 to 1)' binarize -t quantile:75
}

@test "missing values are 0 and stay out of the mean" {
    bits '4,NA,6,5\n-1.0,3,1,-1\n' --na -1 | gives '3,4 2'
    printf 'g,a,b,c\nx,-1,3,1\n' | adit-import | binarize --na -1 | csv values | gives '"NA,3,1"'
}

@test "a 0/1 matrix passes unchanged" {
    bits '0,0,0\n1,0,1\n' | gives ' 1,3'
    bits '0,0,0\n1,0,1\n' -t median | gives ' 1,3'
}

@test "constant rows are warned of, or dropped" {
    printf '5,5,5\n1,2,9\nNA,NA,NA\n' > in
    warns '1 constant row is all ones' binarize in
    grep -F -- --drop-flat err
    binarize --drop-flat in 2>&1 | csv | gives '2,"1,2,9",3'
}

@test "--log2 replaces the values" {
    printf '1,8,16,0\n' > in
    warns '1 value is zero or negative' binarize --log2 in
    csv < out | gives '1,"0,3,4,NA","2,3"'
}

@test "--transpose" {
    printf 's,g1,g2\na,1,6\nb,2,4\nc,9,5\n' | binarize --transpose | csv |
        gives 'g1,"1,2,9",c' 'g2,"6,4,5","a,c"'
}

@test "--name and --ignore" {
    printf 'entrez,symbol,a,b\n7,NA,1,2\n9,,4,3\n5,MYC,0,1\n' > in
    binarize --name symbol --ignore entrez in | csv | gives 'NA,"1,2",b' '2,"4,3",a' 'MYC,"0,1",b'
    warns "left out column 'symbol'" binarize --name entrez in
    csv name < out | gives 7 9 5
    fails 2 "the nearest is 'symbol'" binarize --name Symbol in
}

@test "sparse input stays sparse, and what is not zero is 1" {
    "$ADIT_BUILD/tests/craft" | adit-filter -c sparse 'row > 0' > sparse.adit
    binarize sparse.adit | json --index -c values,bits | gives \
        '{"values":{"2":2.5,"3":-1},"bits":[2,3]}' '{"values":null,"bits":[]}' '{"values":{"1":7},"bits":[1]}'
    binarize --transpose sparse.adit | csv | gives a,3:7,3 '"b,c",1:2.5,1' d:e,1:-1,1
    fails 2 'sparse input' binarize -t median sparse.adit
}

@test "its own output can be cut again" {
    printf '1,2,3,9\n' | binarize | binarize -t median | csv bits | gives '"3,4"'
}

@test "a bad cell is named" {
    printf 'g,a,b\nx,1,2\ny,3,n.d.\nz,5,6\n' > in.csv
    fails 1 "in.csv:3: 'n.d.' in column 'b' is not a number" binarize in.csv
    fails 1 "the stream came from: 'n.d.' in column 'b'" binarize <(adit-import -q in.csv)
    fails 1 "row 1: 'low' in column 'b'" binarize <(printf 'a,b\n1,low\n2,low\n3,4\n')
    fails 1 "row 1 is infinite in column 'b'" binarize <(printf 'a,b\n1,-Inf\n')
    fails 1 'no columns of numbers' binarize <(printf 'a,b\nx,y\n')
}

@test "numeric ids are no sample" {
    for heading in ID_REF GeneID probe_id 'Unnamed: 0'; do
        printf '%s,a,b\n7892501,1,2\n7892502,4,3\n' "$heading" | binarize | csv name,bits | gives 7892501,b 7892502,a
    done
    printf 'symbol,Entrez_Gene_Id,a,acid\nA,7157,1,2\nB,672,4,3\n' | binarize | csv bits | gives acid a
    bits '1e5,2,3\n4,5,1\n7,1,1\n' | gives '1 1,2 1'
    warns "column 'Length' is high in nearly every row" binarize <(echo Length,a,b; seq -f '%g,1,2' 500 530)
}

@test "text may name the rows though it repeats, and may spell numbers" {
    printf 'tissue,a,b\nliver,007,9\nliver,1E5,3\nlung,NA,1\nlung,2,3\n' > in.csv
    binarize -q in.csv | csv name,values > direct
    gives 'liver,"7,9"' 'liver,"100000,3"' 'lung,"NA,1"' 'lung,"2,3"' < direct
    adit-import in.csv | binarize -q | csv name,values | same - direct
    printf 'g,a,b\n007,1,2\n008,4,3\n' | adit-import | binarize | csv name,bits | gives 007,b 008,a
    printf '1e5,2\n4,5\n7,1\n' | adit-import | binarize | csv name,bits | gives 1,1 2,2 3,1
    printf 's,gene_id,a,b\nA,7157,1,2\n' | adit-import | binarize | csv values | gives '"1,2"'
}

@test "a median that is the floor is warned of" {
    warns 'in 1 row the threshold is no higher than the lowest' binarize -t median <(echo 20,20,20,90)
}

@test "the rows of joined streams are numbered as those of files read together" {
    printf 'g,a,b,c\nx,9,8,1\ny,1,2,9\n' | binarize > half.adit
    bibit-gen half.adit half.adit | adit-print -f gmsr | gives '1,3;1,2'
    binarize half.adit half.adit | bibit-gen | adit-print -f gmsr | gives '1,3;1,2'
}
