# shellcheck shell=bash
# Every rule at low counts, beside pyfim, both from text.

need_peers pyfim mlxtend pandas
unpack_baskets retail.dat T10I4D100K.dat

for task in retail:5:1 T10I4D100K:20:3; do
    IFS=: read -r name least runs <<< "$task"
    mine="arm-bso -q --top all --keep-redundant --max-antecedent 32 --min-count $least --min-confidence 0.5 $name"
    read -r theirs count < <(for _ in $(seq "$runs"); do
        "$PEERS/bin/python" "$BENCH/rules_peers.py" text "$name" "$least" 0.5
    done | median)
    agree "$($mine | adit-info --count)" "$count"
    compare "all $count rules of $name at a count of $least, against pyfim" "$(seconds 3 "$mine")" "$theirs"
done
