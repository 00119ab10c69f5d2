# shellcheck shell=bash
# What the test against chance costs the default search, on real baskets and on noise.

unpack_baskets groceries.csv retail.dat mushroom.dat online_retail.csv
adit-filter 'Quantity > 0' online_retail | itemize -q --basket InvoiceNo --item StockCode > online

# Each item keeps its count, and goes to baskets that are drawn at random.
shuffle_items() {
    adit-print --no-header --columns items | awk -F, '
        { for (i = 1; i <= NF; i++) { if (!($i in code)) code[$i] = ++items; count[code[$i]]++ } }
        END {
            srand(1)
            for (item = 1; item <= items; item++) {
                for (left = count[item]; left;) {
                    row = int(rand() * NR)
                    if (last[row] != item) { last[row] = item; basket[row] = basket[row] " " item; left-- }
                }
            }
            for (row = 0; row < NR; row++) if (row in basket) print substr(basket[row], 2)
        }' | itemize -q
}

for name in groceries online retail mushroom; do
    if [ $name = online ]; then cp online real.adit; else itemize -q $name > real.adit; fi
    shuffle_items < real.adit > shuffled.adit
    for input in real shuffled; do
        compare "$(arm-bso -q $input.adit | adit-info --count) sound rules of $input $name, against no test" \
            "$(seconds 5 "arm-bso -q $input.adit")" "$(seconds 5 "arm-bso -q --significance off $input.adit")"
    done
done
