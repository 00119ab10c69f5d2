#!/usr/bin/env bash
# Genes that move together in some of the samples.
# Writes biclusters.adit, the gene sets biclusters.gmt and the report biclusters.html.
#
#     biclusters.sh GDS507.soft.gz --name IDENTIFIER
#     MIN_ROWS=4 MIN_COLS=12 biclusters.sh intensities.gct --log2
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: biclusters.sh MATRIX [option of binarize]...}"

# The minimum sizes decide between no biclusters and millions. To see what each pair would give:
#     binarize MATRIX | bibit-gen --histogram
# Raw scores favour weak genes, hence --normalize; and the best few would all be alike, hence
# --max-overlap.
binarize --drop-flat "$@" |
    bibit-gen --min-rows "${MIN_ROWS:-10}" --min-cols "${MIN_COLS:-8}" |
    msr-score --normalize --top "${POOL:-10000}" |
    topn -n "${TOP:-10}" --max-overlap 0.25 -o biclusters.adit

adit-print biclusters.adit -o biclusters.gmt
adit-plot --format html biclusters.adit -o biclusters.html
adit-print --columns id,n_rows,n_cols,msr biclusters.adit
