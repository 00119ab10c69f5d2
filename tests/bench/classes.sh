# shellcheck shell=bash
# What the benchmarks of the models of classes share. Tables are NAME.train and NAME.test, in CSV.

need_peers lightgbm
lightgbm=("$PEERS/bin/python" "$BENCH/classes_peer.py")

# scores MODEL TEST: the AUC, the log loss and the leaves.
scores() {
    echo "$(adit-predict -q -p "$1" "$2" | adit-eval | adit-print --no-header --columns auc,log_loss)" \
        "$(adit-print --table summary --no-header --columns leaves "$1")"
}

# peer_seconds RUNS VERB FILE THREADS: the median of LightGBM's own times, without Python's start.
peer_seconds() {
    for _ in $(seq "$1"); do "${lightgbm[@]}" "${@:2}"; done | median
}

# race_boosting NAME RUNS PEER_RUNS: training and predicting, from text to a file.
race_boosting() {
    local name=$1 runs=$2 peer_runs=$3 threads ours theirs
    local -A took

    "${lightgbm[@]}" code "$name.train" "$name.test"
    for threads in 1 2; do
        took[$threads]=$(seconds "$runs" "measured c45-train -q -j $threads --model boost $name.train -o $name.$threads.adit")
        compare "$name, boosting, $threads thread(s), against LightGBM" "${took[$threads]}" \
            "$(peer_seconds "$peer_runs" train "$name.train" "$threads")"
        compare "$name, predicting, $threads thread(s), against LightGBM" \
            "$(seconds "$runs" "adit-predict -q -j $threads -p $name.$threads.adit $name.test -o predicted.adit")" \
            "$(peer_seconds "$peer_runs" predict "$name.test" "$threads")"
    done
    cmp "$name.1.adit" "$name.2.adit"
    compare "$name, boosting, two threads, against one" "${took[2]}" "${took[1]}"
    read -ra ours < <(scores "$name.1.adit" "$name.test")
    read -ra theirs < <("${lightgbm[@]}" score "$name.test")
    printf '| %s, boosting, log loss | %.4f | %.4f | |\n' "$name" "${ours[1]}" "${theirs[1]}"
    printf '| %s, boosting, peak memory | %s MB | | |\n' "$name" "$(megabytes c45-train.peak)"
}
