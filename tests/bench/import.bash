# shellcheck shell=bash
# adit-import beside polars, which reads a CSV file into memory, or goes on to Parquet.

need_peers polars

# compare_import LABEL FILE COLUMN JOB: COLUMN is the last that holds numbers.
compare_import() {
    local peer="$PEERS/bin/python $BENCH/import_peer.py $4 $2"

    compare_threads "$1" "adit-import -q $2" "$peer | tee answer"
    agree "$(sum_of "$3" < "$2")" "$(cut -d ' ' -f 2 answer)"
}

# numbers ROWS COLUMNS FORMAT MISSING: that share of the cells is empty.
numbers() {
    awk -v rows="$1" -v cols="$2" -v format="$3" -v missing="$4" 'BEGIN {
        for (row = 0; row <= rows; row++)
            for (col = 1; col <= cols; col++)
                printf "%s%s", !row ? "x" col : rand() < missing ? "" : sprintf(format, 8 * rand() - 4),
                    col < cols ? "," : "\n"
    }'
}

unpack_baskets online_retail.csv
awk -F , -v OFS='","' '!/"/ { $1 = $1; gsub(/""/, ""); print "\"" $0 "\"\r" }' online_retail > quoted.csv
compare_import 'reading Online Retail' online_retail CustomerID read
compare_import 'and storing it' online_retail CustomerID parquet
compare 'its floor: zstd -1 alone, on the same records' \
    "$(on_cores 1 seconds 5 'adit-import -q online_retail')" \
    "$(adit-import -q online_retail | zstd -qd > records && seconds 5 'zstd -q1c --single-thread records')"
compare_import 'reading it with every cell quoted, and CRLF' quoted.csv CustomerID read

numbers 10000 384 %.4f 0 > numbers.csv
compare_import 'reading 10,000 x 384 numbers' numbers.csv x384 read
numbers 200000 20 %.4f 0.2 > numbers.csv
compare_import 'reading 200,000 x 20, a fifth missing' numbers.csv x20 read
numbers 70000 20 %.17g 0 > numbers.csv
compare_import 'reading 70,000 x 20 with 17 digits' numbers.csv x20 read
numbers 200 20000 %d 0 > numbers.csv
compare_import 'reading 200 x 20,000 counts' numbers.csv x20000 read
rm online_retail quoted.csv records numbers.csv answer
