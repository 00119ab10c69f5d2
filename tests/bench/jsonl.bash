# shellcheck shell=bash
# adit-import beside polars.read_ndjson, on JSON Lines of several shapes.

need_peers polars

# compare_jsonl LABEL FILE COLUMN: the two must agree on that column's sum.
compare_jsonl() {
    local peer="$PEERS/bin/python $BENCH/jsonl_peer.py read $2 $3"

    agree "$(adit-import -q "$2" | sum_of "$3")" "$(eval "$peer 1" | cut -d ' ' -f 2)"
    RUNS=3 compare_threads "$1, $(($(wc -c < "$2") / 1000000)) MB" "adit-import -q $2" "$peer 3"
    rm "$2"
}

unpack_baskets online_retail.csv
adit-print -q --format jsonl online_retail > retail.jsonl
gzip -k retail.jsonl
"$PEERS/bin/python" "$BENCH/jsonl_peer.py" make

compare_jsonl 'JSON Lines of orders' retail.jsonl Quantity
compare_jsonl 'the same with gzip' retail.jsonl.gz Quantity
compare_jsonl 'JSON Lines of nested objects' nested.jsonl count
compare_jsonl 'JSON Lines of long texts' texts.jsonl count
compare_jsonl 'JSON Lines of embeddings' embeddings.jsonl count
rm online_retail
