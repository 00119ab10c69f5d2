#!/usr/bin/env bash
# What is bought, or seen, together. Writes rules.adit and the report rules.html.
#
#     rules.sh groceries.csv
#     rules.sh orders.csv --basket InvoiceNo --item StockCode --names Description
#     MIN_CONFIDENCE=0.8 rules.sh survey.csv --wide
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: rules.sh FILE [option of itemize]...}"

# Leverage, the default measure, asks for rules that are both common and telling, so there is no
# support to guess. It ranks A -> B and B -> A alike, and only the more confident is kept. Rules that
# may be chance are left out, so there may be fewer than TOP.
itemize "$@" |
    arm-bso --top "${TOP:-50}" --min-confidence "${MIN_CONFIDENCE:-0.25}" --one-per-itemset \
        -o rules.adit

adit-plot --format html rules.adit -o rules.html
adit-print --format text rules.adit
