# shellcheck shell=bash
# adit-import beside pandas.read_csv, on about 500 MB of numbers.

need_peers pandas scikit-learn

# compare_imports LABEL COLUMN: of numbers.csv, whose last column that is.
compare_imports() {
    local ours theirs sum

    ours=$(seconds 5 'adit-import numbers.csv')
    read -r theirs sum < <(for _ in 1 2 3; do
        "$PEERS/bin/python" "$BENCH/import_peer.py" numbers.csv
    done | median)
    agree "$(sum_of "$2" < numbers.csv)" "$sum"
    compare "$1, $(($(wc -c < numbers.csv) / 1000000)) MB, against pandas" "$ours" "$theirs"
    compare 'the same, against one thread' "$ours" "$(seconds 3 'adit-import -j 1 numbers.csv')"
}

adit-synth regression --rows 550000 --cols 100 --noise 1 | adit-print --format csv > numbers.csv
compare_imports 'six decimals' y
awk 'BEGIN {
    for (row = 0; row <= 520000; row++)
        for (col = 1; col <= 50; col++)
            printf "%s%s", row ? sprintf("%.17g", 20 * rand() - 10) : "x" col, col < 50 ? "," : "\n"
}' > numbers.csv
compare_imports '17 digits' x50
rm numbers.csv
