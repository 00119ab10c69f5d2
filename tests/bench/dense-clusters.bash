# shellcheck shell=bash
# moga-cluster on dense rows beside the k-means of faiss and of scikit-learn, all from a CSV file.

# shellcheck source=tests/bench/clusters.sh
source "$BENCH/clusters.sh"
need_peers faiss-cpu polars scikit-learn numpy

# compare_dense ROWS COLUMNS CLUSTERS SPREAD K STARTS RUNS: K may be a range, each of which the peers fit.
compare_dense() {
    local mine="moga-cluster -q -k $5 blobs.csv" f their_f

    cluster_peer blobs "${@:1:4}" blobs.csv labels
    read -r _ f < <(mean_f 3 "$mine" labels)
    read -r _ their_f < <(cluster_peer faiss blobs.csv labels "$5" "$6" 1)
    RUNS=$7 compare_threads "$1 x $2, -k $5: F $f at K = $(chosen_k), against $their_f by faiss, starts: $6" \
        "$mine" "cluster_peer faiss blobs.csv labels $5 $6 $7"
    read -r theirs their_f < <(on_cores 1 cluster_peer sklearn blobs.csv labels "$5" "$6" 1)
    compare "the same, against $their_f by scikit-learn; threads: 1" "$(on_cores 1 seconds 1 "$mine")" "$theirs"
    rm labels
}

compare_dense 20000 10 8 2 2..12 10 5
compare_dense 10000 384 200 0.5 200 1 3
