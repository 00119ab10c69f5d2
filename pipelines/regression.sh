#!/usr/bin/env bash
# A short formula for one column of a table, by default the last. Several files are one table.
# Writes regression.adit; the report regression.html, with the formula and its holdout error; and
# regression-fit.html, with predicted against actual for all rows, the training rows among them.
#
#     regression.sh concrete.csv --target strength --degree 3
#     adit-predict regression.adit new.csv
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
table=${1:?usage: regression.sh TABLE... [option of gria-fit]...}
if [[ $table == -* || (-e $table && ! -f $table) ]]; then
    echo "regression.sh: the table comes first, and is read twice, so it must be a file; got '$table'" >&2
    exit 2
fi

# The tables are the words that are neither options nor their values.
with_values=" $(gria-fit --list-options | awk '$3 != "." { printf "%s %s ", $1, $2 }')"
tables=() words=("$@")
for ((i = 0; i < $#; i++)); do
    word=${words[i]}
    if [[ $with_values == *" $word "* ]]; then
        i=$((i + 1))
    elif [[ $word == - || -p $word ]]; then
        echo "regression.sh: warning: '$word' can be read only once, so its rows are not plotted" >&2
    elif [[ $word != -* && -f $word ]]; then
        tables+=("$word")
    fi
done

# Products of two columns catch most bends and interactions, and still read well. gria-fit refuses
# a second --degree, so this one is added only where it is accepted.
gria-fit --version --degree 2 "$@" &> /dev/null && set -- --degree 2 "$@"

# Judge the formula by its holdout error: the search never sees those rows.
gria-fit "$@" -o regression.adit

adit-plot --format html regression.adit -o regression.html
adit-predict regression.adit "${tables[@]}" |
    adit-plot --title 'Predictions for all rows, the training rows among them' -o regression-fit.html
adit-print --format text regression.adit
