#!/usr/bin/env bash
# What the benchmarks of clusters share.

need_peers scikit-learn

cluster_peer() {
    "$PEERS/bin/python" "$BENCH/clusters_peer.py" "$@"
}

# mean_f SEEDS COMMAND [LABELS]: prints the median seconds and the mean F, by the records' labels or the file's.
mean_f() {
    rm -f timings scores
    for seed in $(seq "$1"); do
        seconds 1 "$2 -q --seed $seed -o clusters.adit" >> timings
        paste <(if [ $# -gt 2 ]; then cat "$3"; else adit-print --no-header -c label clusters.adit; fi) \
            <(adit-print --no-header -c cluster clusters.adit) | sed '1i label\tcluster' |
            adit-eval -q --as clusters --predicted cluster | adit-print --no-header --columns f_measure >> scores
    done
    echo "$(median < timings) $(awk '{ sum += $1 } END { printf "%.3f", sum / NR }' scores)"
}

chosen_k() {
    adit-print --no-header --table clusters --columns cluster clusters.adit | wc -l
}

# compare_clusters NAME K SEEDS
compare_clusters() {
    local mine="vectorize -q $1.tar | moga-cluster" ours f theirs their_f fast_f choosing

    read -r theirs their_f < <(cluster_peer text "$1.tar" "$2" "$3")
    read -r ours f < <(mean_f "$3" "$mine -k $2")
    read -r _ fast_f < <(mean_f "$3" "$mine -k $2 --fast")
    compare "$1: F $f, against $their_f by LSA; --fast: $fast_f" "$ours" "$theirs"
    read -r choosing f < <(mean_f "$3" "$mine")
    compare "$1 with no -k, against -k $2: F $f at K = $(chosen_k)" "$choosing" "$ours"
}
