#!/usr/bin/env bats
# With their own settings, the pipelines give useful results on public data.

load ../helper

PATH=$ROOT/pipelines:$PATH

# holds EXPRESSION: for the one record on standard input.
holds() {
    adit-filter "$1" | adit-info --count | gives 1
}

@test "ten coherent biclusters of a GEO DataSet, and the same through parallel" {
    biclusters.sh "$ADIT_DATA/expression/GDS507.soft.zst" --name IDENTIFIER
    adit-filter 'msr < 0.2' biclusters.adit | adit-info --count | gives 10
    parallel.sh "$ADIT_DATA/expression/GDS507.soft.zst" --name IDENTIFIER
    adit-print --format gmt runs/latest/biclusters.adit | same - biclusters.gmt
}

@test "groceries" {
    rules.sh "$ADIT_DATA/baskets/groceries.csv.zst" | grep 'root vegetables -> other vegetables'
}

@test "four newsgroups" {
    clusters.sh "$ADIT_DATA/corpora/20ng-4.tar.zst"
    adit-eval clusters.adit | holds 'f_measure > 0.7'
}

@test "the strength of concrete" {
    regression.sh "$ADIT_DATA/regression/concrete.csv"
    adit-print --table summary regression.adit | holds 'terms <= 25 and holdout_rmse < 6'
}

@test "census incomes" {
    tree.sh "$ADIT_DATA/trees/adult.data" | holds 'nodes < 400 and cv_errors / train_rows < 0.15'
}

@test "the first module of a GEO DataSet is its disease, and the kidney's metabolism" {
    SETS=$ADIT_DATA/annotation/human_go.gmt.zst modules.sh "$ADIT_DATA/expression/GDS507.soft.zst"
    topn -n 1 modules.adit | holds 'sample_q_value < 0.05 and q_value < 0.001'
    grep -E 'Its samples match disease state=(normal|RCC).*Its genes are rich in [a-z -]*metabolic' modules.html
}
