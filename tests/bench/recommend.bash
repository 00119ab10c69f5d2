# shellcheck shell=bash
# Hit rates of adit-predict on later baskets, beside the best sellers and item-kNN.

need_peers scikit-learn
unpack_baskets groceries.csv retail.dat online_retail.csv
adit-filter 'Quantity > 0' online_retail | itemize -q --basket InvoiceNo --item StockCode -o online

# The first four fifths teach. Of the rest, up to 2,000 evenly spaced baskets each hide one item.
split_baskets() {
    itemize "$1" | adit-print --no-header --columns items | tr , '\t' > all
    awk -F '\t' -v lines="$(wc -l < all)" '
        BEGIN { srand(1); step = int(lines / 5 / 2000) + 1 }
        NR <= 0.8 * lines { print > "early"; next }
        NF > 1 && NR % step == 0 {
            hidden = int(rand() * NF) + 1
            print $hidden > "hidden"
            $hidden = ""
            print > "asked"
        }' OFS='\t' all
}

for name in groceries online retail; do
    split_baskets $name
    itemize --baskets --separator tab early | arm-bso -q --per-item 5 -o rules
    ours=$(itemize --baskets --separator tab asked | adit-predict -q --top 10 rules |
        adit-print --no-header --columns name,predicted |
        awk -F '\t' 'NR == FNR { hidden[++n] = $0; next } { hits += $2 == hidden[$1] }
            END { printf "%.3f", hits / n }' hidden -)
    read -r popular knn < <("$PEERS/bin/python" "$BENCH/recommend_peer.py" early asked hidden)
    for peer in "best sellers:$popular" "item-kNN:$knn"; do
        printf '| hits among ten in %s, against %s | %s | %s | %.2fx |\n' $name "${peer%:*}" \
            "$ours" "${peer#*:}" "$(calculate "$ours / ${peer#*:}")"
    done
done
