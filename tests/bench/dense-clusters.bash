# shellcheck shell=bash
# moga-cluster on dense rows beside scikit-learn's KMeans, both on one thread and from a CSV file.

# shellcheck source=tests/bench/clusters.sh
source "$BENCH/clusters.sh"

# compare_dense ROWS COLUMNS CLUSTERS SPREAD K STARTS: K may be a range, each of which the peer fits.
compare_dense() {
    cluster_peer blobs "${@:1:4}" blobs.csv labels
    read -r theirs their_f < <(OMP_NUM_THREADS=1 cluster_peer csv blobs.csv labels "$5" "$6")
    read -r ours f < <(mean_f 3 "moga-cluster -j 1 -k $5 blobs.csv" labels)
    compare "$1 x $2, -k $5: F $f at K = $(chosen_k), against $their_f by $6 starts" "$ours" "$theirs"
    rm labels
}

compare_dense 20000 10 8 2 2..12 10
compare_dense 10000 384 200 0.5 200 1
