#!/usr/bin/env bash
# A decision tree for one column of a table, by default the last.
# Writes tree.adit and the report tree.html.
#
#     tree.sh customers.csv --target churn --ignore phone
#     adit-predict tree.adit new.csv
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: tree.sh TABLE [option of c45-train]...}"

# Harder pruning than C4.5's own gives a smaller tree, and seldom costs much accuracy. For a still
# smaller one, add --min-cases 50. Judge the tree by the folds, not by its training errors.
# c45-train refuses a second value for an option, so each is added only where it is accepted.
for preset in --confidence=10 --folds=10; do
    c45-train --version "$preset" "$@" &> /dev/null && set -- "$preset" "$@"
done
c45-train "$@" -o tree.adit

adit-plot --format html tree.adit -o tree.html
adit-print --table summary --columns nodes,train_rows,train_errors,cv_errors tree.adit
