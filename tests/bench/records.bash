# shellcheck shell=bash
# Printing, filtering and ranking a stream, beside polars on the same table in Parquet.

need_peers polars
unpack_baskets online_retail.csv
mv online_retail retail.csv
awk 'BEGIN {
    for (row = 0; row <= 10000; row++)
        for (c = 1; c <= 384; c++)
            printf (row ? "%.4f%s" : "x%d%s"), (row ? 4 * (rand() - rand()) : c), (c < 384 ? "," : "\n")
}' > vectors.csv

polars() {
    "$PEERS/bin/python" "$BENCH/records_peer.py" "$@"
}

# compare_records LABEL COMMAND JOB FILE COLUMN: both results must have that column's values in one order.
compare_records() {
    agree "$(eval "$2" | adit-print -q --no-header --columns "$5" | awk '{ sum += NR * $1 } END { printf "%.8g", sum }')" \
        "$(polars "${@:3}")"
    RUNS=3 compare_threads "$1, against polars" "$2" "polars $3 $4"
}

for table in retail vectors; do
    adit-import -q $table.csv -o $table.adit
    polars make $table.csv
done
compare_records 'printing 541,909 orders as CSV' 'adit-print -f csv retail.adit' csv retail.parquet Quantity
compare_records 'as JSON Lines' 'adit-print -f jsonl retail.adit' jsonl retail.parquet Quantity
compare_records 'printing 10,000 rows of 384 floats' 'adit-print -f csv vectors.adit' csv vectors.parquet x7
compare_records 'filtering one column of the orders' "adit-filter -c Quantity 'Quantity > 100' retail.adit" \
    column retail.parquet Quantity
compare 'the same, against unpacking the stream with zstd -t' \
    "$(on_cores 1 seconds 5 "adit-filter -c Quantity 'Quantity > 100' retail.adit")" \
    "$(on_cores 1 seconds 5 'zstd -qt retail.adit')"
compare_records 'filtering them by a word' "adit-filter \"Description has 'HEART'\" retail.adit" \
    text retail.parquet Quantity
compare_records 'filtering them from CSV to CSV' "adit-filter -q 'Quantity > 100' retail.csv | adit-print -f csv" \
    rows retail.csv Quantity
compare_records 'sorting them' 'topn -n all --by UnitPrice retail.adit' sort retail.parquet Quantity
topn -n all --by UnitPrice retail.adit -o sorted.adit
compare 'the same, against copying the sorted stream with adit-import' \
    "$(on_cores 1 seconds 3 'topn -n all --by UnitPrice retail.adit')" "$(on_cores 1 seconds 3 'adit-import -q sorted.adit')"
compare_records 'the dearest ten' 'topn --by UnitPrice retail.adit' top retail.parquet UnitPrice
compare_records 'the dearest three of each product' 'topn -n 3 --per StockCode --by UnitPrice retail.adit' \
    groups retail.parquet UnitPrice
rm sorted.adit {retail,vectors}.{csv,adit,parquet}
