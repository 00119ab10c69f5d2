#!/usr/bin/env bats
# Public expression data, against counts and sums from an independent numpy implementation.

load ../helper

DATA=$ADIT_DATA/expression

# totals FILE MIN_ROWS MIN_COLS WANTED: the count, and the sums of n_rows, n_cols and msr.
totals() {
    binarize -q --paper "$DATA/$1" | bibit-gen -r "$2" -c "$3" | msr-score | csv n_rows,n_cols,msr |
        awk -F, '{ r += $1; c += $2; m += $3 } END { printf "%d %d %d %.8g\n", NR, r, c, m }' |
        gives "$4"
}

@test "yeast: blanks, no header, constant rows" {
    totals yeast_cc.txt.zst 2 2 '48393 3101966 342398 9594508.2'
    binarize -q "$DATA/yeast_cc.txt.zst" | csv bits | grep -c '^"*$' | gives 5
}

@test "GDS507: SOFT, with values that tie with their mean" {
    totals GDS507.soft.zst 2 2 '69534 5940681 488916 1.0431636e+10'
}

@test "Golub: GCT" {
    totals all_aml_train.gct.zst 10 10 '503318 8633921 5310536 6.629044e+10'
}

@test "Yeoh: quoted ids, repeated sample names, 248 columns" {
    totals yeoh2002.tsv.zst 2 2 '3185567 8772015 51887253 1.578136e+12'
}

@test "ALL: R's short header, and sample names that look like numbers" {
    binarize "$DATA/ALL_chiaretti.tsv.zst" > bits.adit
    adit-print --table columns bits.adit | sed -n 2p | gives 01005
    bibit-gen --histogram bits.adit | csv count | awk '{ sum += $1 } END { printf "%d\n", sum }' |
        gives 79598940
}

@test "the best biclusters come with gene symbols and sample names" {
    binarize --name IDENTIFIER "$DATA/GDS507.soft.zst" | bibit-gen -r 20 -c 8 | msr-score | topn -n 1 > best.adit
    csv msr < best.adit | grep '^4165\.080573'
    adit-print -f gmt best.adit | grep -E $'^bicluster_[0-9]+\t(GSM[0-9]+,){7}GSM[0-9]+\t[A-Z]'
}
