# shellcheck shell=bash
# c45-train --model boost beside LightGBM at its defaults, on two public tables.

# shellcheck source=tests/bench/classes-common
source "$BENCH/classes-common"

# from_c45 FILE: its rows as CSV with a header.
from_c45() {
    need_data "trees/$1"
    grep , "$ADIT_DATA/trees/$1" | sed 's/, */,/g; s/\.$//' |
        awk -F, 'NR == 1 { for (c = 1; c < NF; c++) printf "a%d,", c; print "class" } 1'
}

for name in adult letter; do
    from_c45 $name.data > $name.train
    from_c45 $name.test > rows
    mv rows $name.test
    race_boosting $name 5 3
done
