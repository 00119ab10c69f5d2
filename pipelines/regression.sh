#!/usr/bin/env bash
# A short formula for one column of a table, by default the last. Several files are one table.
# Writes regression.adit; the report regression.html, with the formula, each input's effect and the
# holdout error; and regression-fit.html, with predicted against actual for all rows, the training
# rows among them. With --lags there is also regression-forecast.html, for 12 rows ahead.
#
#     regression.sh concrete.csv --target strength --max-terms 10
#     regression.sh monthly.csv --lags 13
#     adit-predict --interval 0.9 regression.adit new.csv
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
table=${1:?usage: regression.sh TABLE... [option of gria-fit]...}
if [[ $table == -* || (-e $table && ! -f $table) ]]; then
    echo "regression.sh: the table comes first, and is read twice, so it must be a file; got '$table'" >&2
    exit 2
fi

# The tables are the words that are neither options nor their values. They are read again with the
# same reading options, which adit-import lists before those of all tools.
with_values=" $(gria-fit --list-options | awk '$3 != "." { printf "%s %s ", $1, $2 }')"
for_reading=" $(adit-import --list-options | awk '$1 == "--seed" { past = 1 } !past { printf "%s ", $1 }')"
tables=() reading=() words=("$@")
for ((i = 0; i < $#; i++)); do
    word=${words[i]}
    if [[ $for_reading == *" ${word%%=*} "* ]]; then
        reading+=("$word")
        [[ $with_values != *" $word "* ]] || reading+=("${words[i + 1]-}")
    fi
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
adit-predict -q "${reading[@]}" regression.adit "${tables[@]}" |
    adit-plot --title 'Predictions for all rows, the training rows among them' -o regression-fit.html

# The search may have preferred a trend in the date to every lag.
listed() { adit-print --table "$1" --columns "$2" --no-header regression.adit; }
reads_date() { grep -qFxf <(listed dates column 2> /dev/null) <<< "$(listed sources column)"; }
if [[ $(listed sources lag) == *[1-9]* ]] || { [[ " $* " == *" --lags"* ]] && reads_date; }; then
    adit-predict --ahead 12 --interval 0.9 "${reading[@]}" regression.adit "${tables[@]}" |
        adit-plot -o regression-forecast.html
fi
adit-print --format text regression.adit
