#!/usr/bin/env bats
# Public baskets, against the numbers of rules that pyfim gives.

load ../helper

DATA=$ADIT_DATA/baskets

# count_rules MIN_COUNT MIN_CONFIDENCE [FILE]
count_rules() {
    arm-bso --top all --keep-redundant --max-antecedent 32 --min-count "$1" --min-confidence "$2" "${@:3}" |
        adit-info --count
}

@test "every rule above two thresholds" {
    count_rules 10 0.5 "$DATA/groceries.csv.zst" | gives 5668
    count_rules 2557 0.9 "$DATA/chess.dat.zst" | gives 42885
    count_rules 89 0.5 "$DATA/retail.dat.zst" | gives 5731
    adit-filter 'Quantity > 0' "$DATA/online_retail.csv.zst" |
        itemize -q --basket InvoiceNo --item StockCode --names Description | count_rules 104 0.5 | gives 17958
}

@test "the swarm alone finds what the exact search proves" {
    for name in chess.dat connect.dat adult_baskets.csv T10I4D100K.dat; do
        arm-bso -q -n 1000 --max-antecedent 6 --exact "$DATA/$name.zst" | csv > wanted
        arm-bso -q -n 1000 --max-antecedent 6 --iterations 20 "$DATA/$name.zst" | csv > found
        [ "$(grep -cFxf wanted found)" -ge 990 ]
    done
}

@test "Last.fm's graph" {
    itemize --edges "$DATA/lastfm_user_friends.dat.zst" --basket userID --item artistID \
        --names "$DATA/lastfm_artists.dat.zst" "$DATA/lastfm_user_artists.dat.zst" > graph.adit
    adit-info --count graph.adit | gives 1892
    arm-bso -q --antecedent 'nbr*' --consequent 'self:*' graph.adit | csv consequent | grep -c self: | gives 100
}
