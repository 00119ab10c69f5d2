# shellcheck shell=bash
# adit-itemsets beside pyfim's fpgrowth, both from text.

need_peers pyfim mlxtend pandas
unpack_baskets retail.dat T10I4D100K.dat chess.dat

for task in retail:frequent:5 retail:closed:20 T10I4D100K:{closed,maximal}:10 \
    chess:{closed:1300,maximal:1000}; do
    IFS=: read -r name kind least <<< "$task"
    mine="adit-itemsets --kind $kind --top all --min-count $least $name"
    read -r theirs count < <("$PEERS/bin/python" "$BENCH/itemsets_peer.py" "$name" "$kind" "$least")
    agree "$($mine | adit-info --count)" "$count"
    compare "$count $kind itemsets of $name at a count of $least, against pyfim" \
        "$(seconds 3 "$mine")" "$theirs"
done
