#!/usr/bin/env bats
# NIST's certified regressions, and holdout errors on UCI's tables.

load ../helper

# certified NAME [OPTION]...: every coefficient has 12 correct digits.
certified() {
    local file=$ADIT_DATA/regression/nist/$1.dat

    tr -d '\r' < "$file" | awk 'NR <= 60 && $1 ~ /^B[0-9]+$/ && $2 ~ /[0-9]/ { print $2 }' > wanted
    tr -d '\r' < "$file" | awk 'NR > 60 && NF { for (i = 2; i <= NF; i++) printf "%s,", $i; print $1 }' |
        adit-import --no-header --separator , | gria-fit --all-terms --split 1:0:0 "${@:2}" | csv coefficient > found
    paste wanted found | awk 'NF != 2 || ($2 / $1 - 1) ^ 2 > 1e-24 { print; exit 1 }'
}

# reaches FILE RMSE TERMS [OPTION]...: the holdout error and the terms are at most these.
reaches() {
    gria-fit -q "${@:4}" "$ADIT_DATA/regression/$1" | adit-print --no-header --table summary --columns holdout_rmse,terms |
        awk -v rmse="$2" -v terms="$3" '{ print } END { exit !(NR && $1 <= rmse && $2 <= terms) }'
}

@test "NIST's linear regressions" {
    certified Norris
    certified Longley
    certified NoInt1 --no-intercept
    certified NoInt2 --no-intercept
    certified Pontius --degree 2
    certified Filip --degree 10
    for number in 1 2 3 4 5; do
        certified Wampler$number --degree 5
    done
}

@test "the default's formulas for four tables" {
    reaches concrete.csv 6 25
    reaches airfoil_self_noise.dat 2.9 25
    reaches Folds5x2_pp.csv 4.15 25
    reaches winequality-red.csv 0.69 10
}

@test "cubic formulas for four tables" {
    reaches concrete.csv 6.6 25 --degree 3
    reaches airfoil_self_noise.dat 3.5 20 --degree 3
    reaches Folds5x2_pp.csv 4.15 20 --degree 3
    reaches winequality-red.csv 0.68 10 --degree 3
}

@test "the directed generator, lags, and a table with text and gaps" {
    reaches airfoil_self_noise.dat 3 45 --degree 5 --generator directed
    reaches monthly-sunspots.csv 19 10 --lags 24
    reaches auto-mpg.data 3.2 12 --target mpg --degree 2
}
