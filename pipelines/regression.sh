#!/usr/bin/env bash
# A short formula for one column of a table, by default the last. Several files are one table.
# Writes regression.adit; the report regression.html, with the formula, each input's effect and the
# holdout error; and regression-fit.html, with predicted against actual for all rows, the training
# rows among them. A formula with lags also gets regression-forecast.html, for 12 rows ahead.
#
#     regression.sh concrete.csv --target strength --max-terms 10
#     adit-predict --interval 0.9 regression.adit new.csv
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

# Judge the formula by its holdout error: the search never sees those rows.
gria-fit "$@" -o regression.adit

adit-plot --format html regression.adit -o regression.html
adit-predict -q regression.adit "${tables[@]}" |
    adit-plot --title 'Predictions for all rows, the training rows among them' -o regression-fit.html
if [[ $(adit-print --table sources --columns lag --no-header regression.adit) == *[1-9]* ]]; then
    adit-predict --ahead 12 --interval 0.9 regression.adit "${tables[@]}" |
        adit-plot -o regression-forecast.html
fi
adit-print --format text regression.adit
