#!/usr/bin/env bats
# pipelines/slurm.sh, on a cluster of real daemons. `make setup test-slurm` installs them.

load ../helper
load ../workflows

await() {
    for _ in {1..600}; do
        ! "$@" || return 0
        sleep 0.1
    done
    echo "waited in vain for: $*"
    return 1
}

# jobs_left N
jobs_left() {
    [ "$(squeue --noheader --array | wc -l)" -eq "$1" ]
}

listens_on_loopback_alone() {
    ss -Hltunp | grep -E "pid=(${ADIT_DAEMONS// /|})," | awk '{ sub(/:[0-9]+$/, "", $5); print $5 }' |
        gives 127.0.0.1 127.0.0.1
}

killed_task_is_named() {
    echo 5/8 > trip
    THREADS=2 SBATCH_MEM_PER_NODE=1G slurm.sh "$MATRIX_FILE" > submitted
    array=$(sed -n 's/^job \([0-9]*\): shards 1-8 of 8$/\1/p' submitted)
    await test -e tripped
    if SQUEUE_NAMES=other SQUEUE_PARTITION=other slurm.sh "$MATRIX_FILE" 2> refusal; then return 1; fi
    grep 'still in the queue' refusal

    scancel --full --signal KILL "${array}_5"
    await jobs_left 0
    grep -c -- '--memory 768M bound=false threads=2$' started | gives 8
    started {1..8}/8
    grep 'adit-merge: shard 5 of 8 is missing' runs/latest/merge.log
    [ ! -e runs/latest/shard-5.adit ]
    [ ! -e runs/latest/biclusters.adit ]
}

only_the_missing_run_again() {
    rm trip
    rm runs/latest/shard-{1,2,7,8}.done
    SQUEUE_STATES=all slurm.sh "$MATRIX_FILE" | grep 'shards 1-2,5,7-8 of 8$'
    await jobs_left 0
    started {1,2,5,7,8}/8
    is_unsharded runs/latest/biclusters.adit
    grep -q '<svg' runs/latest/biclusters.html
}

too_many_shards_are_refused() {
    if SHARDS=12 slurm.sh "$MATRIX_FILE" 2> refusal; then return 1; fi
    grep 'MaxArraySize allows 11' refusal
}

changed_matrix_starts_anew() {
    new_matrix 2
    slurm.sh "$MATRIX_FILE"
    await jobs_left 0
    started {1..8}/8
    is_unsharded runs/latest/biclusters.adit
}

@test "a task that is killed stops the merge, by name, and only what is missing is submitted again" {
    for program in munged slurmctld slurmd sbatch ss; do
        PATH=$PATH:/usr/sbin:/sbin command -v $program ||
            { echo "$program is not installed: run make setup test-slurm"; false; }
    done
    mkdir 'top 10%set%20'
    cd 'top 10%set%20'
    new_matrix 1
    watch_shards 'sleep 100'

    steps='listens_on_loopback_alone killed_task_is_named only_the_missing_run_again'
    steps+=' too_many_shards_are_refused changed_matrix_starts_anew'
    # shellcheck disable=SC2086,SC2163 # a list of names
    export -f await jobs_left gives same compared not_empty equal_files started is_unsharded new_matrix $steps
    export MATRIX_FILE
    run "$ROOT/tests/slurm/cluster" "$BATS_TEST_TMPDIR/cluster" bash -ex -o pipefail -c "${steps// /;}"
    [ "$status" -ne 77 ] || skip "$output"
    [ "$status" -eq 0 ]

    # No daemon is left.
    echo "$BATS_TEST_TMPDIR/cluster/" > folder
    grep -lsFf folder /proc/[0-9]*/cmdline > left || true
    gives < left
}
