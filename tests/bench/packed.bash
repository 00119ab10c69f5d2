# shellcheck shell=bash
# adit-import beside polars.read_csv, on a table that is compressed.

need_peers polars

# compare_packed LABEL FILE: the two must agree on a column's sum.
compare_packed() {
    local peer="$PEERS/bin/python $BENCH/packed_peer.py $2"

    agree "$(adit-import -q "$2" | sum_of Quantity)" "$(eval "$peer 1" | cut -d ' ' -f 2)"
    compare_threads "$1, $(($(wc -c < "$2") / 1000000)) MB" "adit-import -q $2" "$peer 3"
    rm "$2"
}

unpack_baskets online_retail.csv
gzip -c online_retail > orders.csv.gz
zstd -q online_retail -o orders.csv.zst
zip -q orders.zip online_retail
compare_packed 'CSV of orders with gzip' orders.csv.gz
compare_packed 'the same with zstd' orders.csv.zst
compare_packed 'the same with zip' orders.zip
rm online_retail
