# shellcheck shell=bash
# arm-bso beside pyfim and mlxtend, on public baskets.

need_peers pyfim mlxtend pandas
unpack_baskets chess.dat connect.dat mushroom.dat retail.dat groceries.csv online_retail.csv
to_baskets="adit-filter 'Quantity > 0' online_retail | itemize --basket InvoiceNo --item StockCode"
eval "$to_baskets" | adit-print --no-header --columns items > online

peer() {
    "$PEERS/bin/python" "$BENCH/rules_peers.py" "$@"
}

for name in connect chess; do
    for which in productive all; do
        mine="arm-bso -q --top 1000 --significance off $name $([ $which = productive ] || echo --keep-redundant)"
        least=$($mine | topn -n 1 --by count --smallest | adit-print --no-header --columns count)
        read -r theirs sum < <(peer top $name "$least" $which)
        agree "$($mine | sum_of leverage)" "$sum"
        compare "top 1,000 of $which rules of $name, against pyfim at a count of $least" \
            "$(seconds 5 "$mine")" "$theirs"
    done
done

mine="$to_baskets | arm-bso -q --top 1000 --keep-redundant --min-support 0.005 --max-antecedent 32 --max-consequent 32"
read -r theirs sum < <(peer orders online_retail)
agree "$(eval "$mine" | sum_of leverage)" "$sum"
compare "top 1,000 of Online Retail from its CSV, against mlxtend" "$(seconds 5 "$mine")" "$theirs"

for task in groceries:10:0.5 mushroom:1625:0.9 chess:2557:0.9 retail:89:0.5 online:104:0.5 connect:64180:0.9; do
    IFS=: read -r name least confidence <<< "$task"
    itemize "$name" > "$name.adit"
    mine="arm-bso -q --top all --keep-redundant --max-antecedent 32 --min-count $least --min-confidence $confidence $name.adit"
    read -r theirs count < <(for _ in 1 2 3 4 5; do peer all "$name" "$least" "$confidence"; done | median)
    agree "$($mine | adit-info --count)" "$count"
    compare "all $count rules of $name, against pyfim" "$(seconds 5 "$mine")" "$theirs"
done
