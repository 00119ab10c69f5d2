# shellcheck shell=bash
# Parquet in and out beside polars, which holds the table in memory.

[ -x "$ADIT_BUILD/libexec/adit/adit-parquet" ] ||
    { echo "bench: no Parquet without DuckDB; 'make duckdb' fetches it" >&2; return 0; }
need_peers polars

polars() {
    for _ in 1 2 3 4 5; do
        "$PEERS/bin/python" "$BENCH/parquet_peer.py" "$1" in.parquet
    done | median
}

# compare_parquet LABEL: of the CSV on standard input, which has a column y.
compare_parquet() {
    local ours theirs sum

    "$PEERS/bin/python" "$BENCH/parquet_peer.py" make in.parquet
    measured adit-import in.parquet > in.adit
    ours=$(seconds 5 'adit-import in.parquet')
    read -r theirs sum < <(polars read)
    agree "$(sum_of y < in.adit)" "$sum"
    compare "reading $1, in $(megabytes adit-import.peak) MB, against polars" "$ours" "$theirs"

    ours=$(seconds 5 'measured adit-import in.adit -o ours.parquet')
    read -r theirs sum < <(polars write)
    agree "$(sum_of y < ours.parquet)" "$sum"
    compare "writing them, in $(megabytes adit-import.peak) MB, against polars" "$ours" "$theirs"
}

adit-synth regression --rows 500000 --cols 50 --noise 1 | adit-print --format csv |
    compare_parquet '500,000 rows of 51 floats'
awk 'BEGIN {
    print "order,customer,day,product,count,y"
    for (row = 1; row <= 3000000; row++)
        printf "%d,%d,2024-%02d-%02d,%s box,%d,%.2f\n", row, 1e5 * rand(), 1 + 12 * rand(), 1 + 28 * rand(),
            substr("abcdefghijklmnopqrstuvwxyz", 1 + 20 * rand(), 2 + 5 * rand()), 1 + 9 * rand(), 99 * rand()
}' | compare_parquet '3 million orders'
rm in.parquet in.adit ours.parquet theirs.parquet
