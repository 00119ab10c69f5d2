#!/usr/bin/env bash
# What groups of documents are about. Writes clusters.adit and the report clusters.html.
#
#     K=5 clusters.sh news.tar.gz
#     clusters.sh reviews.csv --text review --language german
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: clusters.sh FOLDER|ARCHIVE|TABLE [option of vectorize]...}"

# K=2..12 lets moga-cluster choose, but on real text it tends to choose too few. A topic that is
# split in two is easier to see through than two that are lumped, so the default is on the high side.
vectorize "$@" | moga-cluster -k "${K:-8}" -o clusters.adit

adit-plot --format html clusters.adit -o clusters.html
adit-print --table clusters --columns cluster,size,words clusters.adit
