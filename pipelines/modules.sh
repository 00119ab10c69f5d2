#!/usr/bin/env bash
# Genes that are raised or lowered together in some of the samples, and what they have in common.
# Writes modules.adit, the gene sets modules.gmt and the report modules.html.
#
#     SETS=go.gmt modules.sh GDS507.soft.gz
#     SETS=go.gmt MAP=probes.tsv SAMPLES=samples.csv modules.sh intensities.gct --top 20
#
# Only columns of text in SAMPLES are tested. For batches that go by number, give
#     SAMPLES=<(adit-import --type batch=string samples.csv)
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: modules.sh MATRIX [option of bibit-grow]...}"

tests=(${SETS:+--sets "$SETS"} ${MAP:+--map "$MAP"} ${SAMPLES:+--samples "$SAMPLES"})
shown=id,n_rows,n_cols,model,score

found=$(mktemp)
trap 'rm -f "$found"' EXIT
bibit-grow "$@" > "$found"

# GEO's files and .h5ad bring their own annotations, as further columns of the table `columns`.
if [[ ${#tests[@]} -gt 0 || $(adit-print --table columns "$found") == *$'\t'* ]]; then
    adit-enrich "${tests[@]}" "$found" -o modules.adit
    shown+=,sample_term,sample_q_value,term,q_value
else
    adit-import "$found" -o modules.adit
fi

adit-print modules.adit -o modules.gmt
adit-plot modules.adit -o modules.html

# On a terminal, any tool shows each module's genes and terms in place of a stream.
if [[ -t 1 ]]; then
    adit-import modules.adit
else
    adit-print --columns "$shown" modules.adit
fi
