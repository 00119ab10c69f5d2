# shellcheck shell=bash
# itemize beside polars, on long tables and on lists.

need_peers polars
unpack_baskets online_retail.csv retail.dat
awk 'BEGIN {
    print "order,sku"
    for (line = 0; line < 1000000; line++) print "o-" int(rand() * 250000) ",s-" int(rand() ^ 3 * 50000)
}' > shuffled
itemize -b order -i sku shuffled | adit-print --no-header --columns items > names

# compare_baskets LABEL OPTIONS PEER_ARGUMENT...
compare_baskets() {
    local peer="$PEERS/bin/python $BENCH/baskets_peer.py ${*:3}"

    agree "$(eval "itemize -q $2" | adit-print --no-header --columns items | awk -F, '{ sum += NF } END { print sum }')" \
        "$(eval "$peer" | cut -d' ' -f2)"
    compare_threads "$1, against polars" "itemize -q $2" "$peer"
}

compare_baskets 'baskets of Online Retail' '-b InvoiceNo -i StockCode online_retail' \
    long online_retail InvoiceNo StockCode
compare_baskets 'baskets of 1,000,000 lines in no order' '-b order -i sku shuffled' long shuffled order sku
compare_baskets "retail's list of numbers" retail list retail "' '"
compare_baskets 'a list of names' names list names ,
rm shuffled names
