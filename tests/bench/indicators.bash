# shellcheck shell=bash
# gria-fit where most terms are indicators or their products, beside 50 greedy steps in SciPy.

need_peers faiss-cpu polars scikit-learn numpy

# categories ROWS VALUES: ten numbers, and two columns of so many values.
categories() {
    awk -v rows="$1" -v values="$2" 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }
    BEGIN {
        for (v = 0; v < values; v++) { of_a[v] = normal(); of_b[v] = normal() / 2 }
        print "x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,a,b,y"
        for (row = 0; row < rows; row++) {
            for (c = 0; c < 10; c++) printf "%.4f,", x[c] = normal()
            a = int(values * rand()); b = int(values * rand())
            printf "v%d,v%d,%.4f\n", a, b, x[0] + of_a[a] + of_b[b] + normal() / 2
        }
    }'
}

# compare_products LABEL FILE
compare_products() {
    compare_threads "degree 2 on $1" "measured gria-fit -q --degree 2 $2 -o model.adit" \
        "$PEERS/bin/python $BENCH/indicators_peer.py $2 | tee peer.results"
    printf '| the same: holdout RMSE | %.5g, in %s MB | %.5g | |\n' \
        "$(adit-print -t summary -c holdout_rmse --no-header model.adit)" "$(megabytes gria-fit.peak)" \
        "$(cut -d ' ' -f 2 peer.results)"
}

categories 20000 60 > categories.csv
compare_products '20,000 rows with two columns of 60 values' categories.csv
need_data tables/ames.csv.zst
zstd -qdc "$ADIT_DATA/tables/ames.csv.zst" > ames.csv
RUNS=1 compare_products ames ames.csv

categories 50000 900 > categories.csv
for threads in 1 2; do
    printf '| the default on 50,000 rows with two columns of 900 values; threads: %d | %.2f s | | |\n' $threads \
        "$(on_cores $threads seconds 1 'gria-fit -q categories.csv')"
done
