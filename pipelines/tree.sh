#!/usr/bin/env bash
# A small decision tree for one column of a table, by default the last. Writes tree.adit and the
# report tree.html, which ranks the tree's groups by their probability. Add --model boost for the
# best ranking, or --model c45 for C4.5's tree.
#
#     tree.sh customers.csv --target churn --ignore phone
#     NEW=prospects.csv CLASS=yes TOP=50 tree.sh customers.csv --target churn
#
# Given NEW, it also writes ranking.csv: the TOP rows of that table (default: 20) that most probably
# have CLASS (default: the rarest), each with that class, its probability and the reason.
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: tree.sh TABLE [option of c45-train]...}"

# c45-train refuses a second value for an option, so this asks whether it would accept one.
accepts() {
    c45-train --version "$@" &> /dev/null
}

# An option that only C4.5 has asks for its tree. That is pruned harder than C4.5 does, which
# seldom costs much accuracy.
model=small
for word; do
    case $word in
    --min-cases* | --confidence* | --unpruned | --subsets | --gain | --trials* | --window* | \
        --increment* | --batch | -[mcsgtwib]*) model=c45 ;;
    esac
done
accepts --model=$model "$@" && set -- --model=$model "$@"
accepts --model=c45 --confidence=10 "$@" && set -- --confidence=10 "$@"

# Judge the model by the folds, not by its training errors.
accepts --folds=10 "$@" && set -- --folds=10 "$@"
c45-train "$@" -o tree.adit

adit-plot --format html tree.adit -o tree.html
adit-print --table summary --columns nodes,train_rows,train_errors,cv_errors,cv_auc tree.adit
[ -n "${NEW:-}" ] || exit 0

if [ -z "${CLASS:-}" ]; then
    rarest=$(adit-predict -q --probabilities tree.adit "$NEW" | adit-print --no-header --columns probabilities |
        awk -F , '{ for (k = 1; k <= NF; k++) sum[k] += $k }
            END { least = 1; for (k = 2; k in sum; k++) if (sum[k] < sum[least]) least = k; print least }')
    printf -v CLASS %b "$(adit-print --no-header --table classes --columns name tree.adit | sed -n "${rarest}p")"
fi

# At this cost every row is predicted to have the class, so its probability and reason are for that.
adit-predict --cost "$CLASS=1e100" --explain tree.adit "$NEW" |
    topn -n "${TOP:-20}" --by probability --largest -o ranking.csv
echo
adit-print --columns predicted,probability,reason ranking.csv
