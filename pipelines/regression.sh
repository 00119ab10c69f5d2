#!/usr/bin/env bash
# A short formula for one column of a table, by default the last.
# Writes regression.adit and the report regression.html.
#
#     regression.sh concrete.csv --target strength --degree 3
#     adit-predict regression.adit new.csv
set -euo pipefail
table=${1:?usage: regression.sh TABLE [option of gria-fit]...}

# Products of two columns catch most bends and interactions, and still read well. A later --degree
# overrides this one. Judge the formula by its holdout error: the search never sees those rows.
gria-fit --degree 2 "$@" -o regression.adit

adit-predict regression.adit "$table" | adit-plot --format html -o regression.html
adit-print --format text regression.adit
