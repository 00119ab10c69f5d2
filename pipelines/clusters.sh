#!/usr/bin/env bash
# The topics of documents. Writes clusters.adit and the report clusters.html.
#
#     clusters.sh news.tar.gz
#     K=20 clusters.sh reviews.csv --text review
#
# The number of topics is chosen, unless K gives it. adit-predict clusters.adit assigns new documents.
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: clusters.sh FOLDER|ARCHIVE|TABLE [option of vectorize]...}"

vectorize "$@" | moga-cluster ${K:+-k "$K"} -o clusters.adit

adit-plot --format html clusters.adit -o clusters.html
adit-print --table clusters --columns cluster,size,words clusters.adit
