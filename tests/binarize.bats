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
    bits "$row" -t quantile:0 --paper | gives 1,2,3,4,5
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

@test "a constant row is high nowhere, unless the paper's rule or a value says so" {
    printf '5,5,5\n1,2,9\nNA,NA,NA\n' > in
    binarize in 2>&1 | csv name,bits | gives 1, 2,3 3,
    bits '5,5,5\n1,2,9\n' --paper | gives '1,2,3 3'
    bits '5,5,5\n1,2,9\n' -t value:4 | gives '1,2,3 3'
    bits '1,1,1\n1,0,1\n' | gives '1,2,3 1,3'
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
    binarize --name symbol --ignore entrez in | csv | gives 'NA,"1,2",b' ',"4,3",a' 'MYC,"0,1",b'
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
    fails 1 "row 1: 'low' in column 'b'" binarize <(printf 'a,b\n1,low\n2,high\n3,4\n')
    fails 1 "row 1 is infinite in column 'b'" binarize <(printf 'a,b\n1,-Inf\n')
    fails 1 'no columns of numbers' binarize <(printf 'a,b\nx,y\n')
}

@test "numeric ids are no sample" {
    for heading in ID_REF GeneID probe_id 'Unnamed: 0'; do
        printf '%s,a,b\n7892501,1,2\n7892502,4,3\n' "$heading" | binarize | csv name,bits | gives 7892501,b 7892502,a
    done
    printf 'symbol,Entrez_Gene_Id,a,acid\nA,7157,1,2\nB,672,4,3\n' | binarize | csv bits | gives acid a
    bits '1e5,2,3\n4,5,1\n7,1,1\n' | gives '1 1,2 1'
}

@test "gene numbers or lengths under an unknown heading are refused" {
    { echo g,a,bp,b; seq -f 'x,1.5,%g,2' 500 7 640; } > in.csv
    fails 1 "column 'bp' outweighs all the others" binarize in.csv
    binarize --ignore bp in.csv | csv bits | uniq | gives b
    binarize --no-counts in.csv | csv bits | uniq | gives bp
}

@test "a column of totals or means is no sample" {
    printf 'g,a,b,c,Row total,AVG\nx,1.33,2.33,6.33,10,3.33\ny,7,1,1,9,3\n' > in.csv
    warns 'left out 2 columns with the total or mean of the others: Row total, AVG' binarize in.csv
    csv < out | gives 'x,"1.33,2.33,6.33",c' 'y,"7,1,1",a'
    { echo Gesamt,a,b,c; seq 2 3 40 | awk '{ print $1 + 190 "," $1 ",100,90" }'; } | binarize -q | csv bits | uniq | gives '"b,c"'
    printf 'g,a,b,total_rna\nx,1,2,9\ny,7,1,1\n' | binarize | csv bits | gives total_rna a
    bits '1,2,3,6\n2,2,5,9\n' | gives '3,4 3,4'
}

# counts ROWS: genes whose levels differ widely, in samples of depths 1, 4, 1 and 4; then a silent one.
counts() {
    awk -v rows="$1" 'BEGIN {
        print "gene,a,b,c,d"
        for (i = 1; i < rows; i++) {
            level = i % 10 ? 6 : 3000
            print "g" i "," level * (i == 1 ? 5 : 1) "," 4 * level "," level "," 4 * level
        }
        print "silent,0,0,0,0"
    }'
}

@test "counts are divided by their depths, which one raised gene does not move" {
    counts 100 > in.csv
    notes 'took the values as counts' binarize in.csv
    csv values < out | sed -n 1,2p | tr -d '"' |
        near - <(awk 'BEGIN { OFMT = "%.15g"; OFS = ","; x = log(13) / log(2); print log(61) / log(2), x, x, x; print x, x, x, x }')
    csv bits < out | sort -u | gives '' a
    binarize -q --log2 in.csv | csv | same - <(csv < out)
    for raw in --paper --no-counts --threshold=value:20; do
        binarize "$raw" in.csv | csv | sed -n 2p | gives 'g2,"6,24,6,24","b,d"'
    done
}

@test "small tables and floored intensities are no counts, unless the user says so" {
    counts 99 | binarize | csv values | sed -n 2p | gives '"6,24,6,24"'
    counts 200 | sed '$d' | binarize | csv values | sed -n 2p | gives '"6,24,6,24"'
    printf 'g,a,none,b\nx,1,0,2\ny,0,0,2\n' > in.csv
    warns 'left out 1 column with no counts: none' binarize --counts in.csv
    csv values,bits < out | gives '"1.584962500721156,1",a' '"0,1",b'
    fails 1 'row 1 holds -2, which is no count' binarize --counts <(echo 1,-2)
    fails 2 excludes binarize --counts --no-counts in.csv
}

@test "featureCounts, htseq-count and STAR" {
    printf '# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n' > feature
    printf 'x\t1;1\t10;90\t50;99\t+;+\t51\t30\t40\ny\t2\t700\t999\t-\t300\t10\t360\n' >> feature
    printf 'g\ta\tb\nx\t30\t40\ny\t10\t360\n__no_feature\t9000\t5\n__ambiguous\t0\t0\n' > htseq
    printf 'N_unmapped\t9000\t5\nN_noFeature\t7\t7\nx\t30\t40\ny\t10\t360\n' > star
    printf 'g,a,b\nx,30,40\ny,10,360\n' | binarize -q --counts | csv name,values > wanted
    for file in feature htseq star; do
        binarize -q $file | csv name,values | same - wanted
        adit-import -q $file | binarize -q | csv name,values | same - wanted
        binarize -q --paper $file | csv name,values | gives 'x,"30,40"' 'y,"10,360"'
    done
}

@test "text may name the rows though it repeats, and may spell numbers" {
    printf 'tissue,a,b\nliver,7,9\nliver,1E5,3\nlung,NA,1\nlung,2,3\n' > in.csv
    binarize -q in.csv | csv name,values > direct
    gives 'liver,"7,9"' 'liver,"100000,3"' 'lung,"NA,1"' 'lung,"2,3"' < direct
    adit-import in.csv | binarize -q | csv name,values | same - direct
    printf 'g,a,b\n007,1,2\n008,4,3\n' | adit-import | binarize | csv name,bits | gives 007,b 008,a
    printf '1e5,2\n4,5\n7,1\n' | adit-import | binarize | csv name,bits | gives 1,1 2,2 3,1
    printf 's,gene_id,a,b\nA,7157,1,2\n' | adit-import | binarize | csv values | gives '"1,2"'
}

@test "a median that is the floor does not make the floor high" {
    bits '20,20,20,90\n' -t median | gives 4
}

@test "the rows of joined streams are numbered as those of files read together" {
    printf 'g,a,b,c\nx,9,8,1\ny,1,2,9\n' | binarize > half.adit
    bibit-gen half.adit half.adit | adit-print -f gmsr | gives '1,3;1,2'
    binarize half.adit half.adit | bibit-gen | adit-print -f gmsr | gives '1,3;1,2'
}
