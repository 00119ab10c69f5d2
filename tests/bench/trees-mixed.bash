# shellcheck shell=bash
# C4.5's tree on numbers, gaps and subsets of many values, beside one tree of LightGBM.

# shellcheck source=tests/bench/classes-common
source "$BENCH/classes-common"

normal='function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.2831853 * rand()) }'

# numbers ROWS SHARE: 20 numbers, of which that share is missing, and a class from three of them.
numbers() {
    awk -v rows="$1" -v share="$2" "$normal"' BEGIN {
        srand(1)
        for (c = 0; c < 20; c++) printf "x%d,", c
        print "y"
        while (rows--) {
            for (c = 0; c < 20; c++) {
                x[c] = normal()
                if (rand() < share) printf ","; else printf "%.4f,", x[c]
            }
            print (x[0] * x[1] + x[2] > normal() / 2 ? "yes" : "no")
        }
    }'
}

# categories VALUES: 20,000 rows of 10 numbers and 2 categories, and a class from three of them.
categories() {
    awk -v values="$1" "$normal"' BEGIN {
        srand(1)
        for (v = 0; v < values; v++) { strong[v] = normal(); weak[v] = normal() / 2 }
        for (c = 0; c < 10; c++) printf "x%d,", c
        print "a,b,y"
        for (row = 0; row < 20000; row++) {
            for (c = 0; c < 10; c++) printf "%.4f,", x[c] = normal()
            a = int(rand() * values); b = int(rand() * values)
            printf "v%d,v%d,%s\n", a, b, (x[0] + strong[a] + weak[b] > normal() / 2 ? "yes" : "no")
        }
    }'
}

# race_tree LABEL FILE [OPTION]
race_tree() {
    "${lightgbm[@]}" code "$2"
    RUNS=3 compare_threads "$1, against LightGBM" "c45-train -q ${3-} $2 -o tree.adit" \
        "$(printf '%q ' "${lightgbm[@]}" tree "$2")\$OMP_NUM_THREADS"
}

numbers 200000 0 > complete.csv
numbers 200000 0.2 > holes.csv
head -n 20001 holes.csv > fewer.csv
categories 150 > 150.csv
categories 50 > 50.csv

race_tree 'complete numbers' complete.csv
race_tree 'a fifth of the cells missing' holes.csv
race_tree '--subsets of 150 values' 150.csv --subsets
compare 'a fifth of the cells missing, 20,000 rows against 200,000' \
    "$(seconds 3 'c45-train -q -j 1 fewer.csv')" "$(seconds 3 'c45-train -q -j 1 holes.csv')"
compare '--subsets, 50 values against 150' \
    "$(seconds 3 'c45-train -q -j 1 -s 50.csv')" "$(seconds 3 'c45-train -q -j 1 -s 150.csv')"
rm complete.csv* holes.csv*
