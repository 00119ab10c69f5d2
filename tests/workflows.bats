#!/usr/bin/env bats
# The sharded workflows on one machine: under make, and through GNU parallel.

load helper
load workflows

sweep() {
    make -s -j 4 -f "$ROOT/pipelines/sweep.mk" MATRIX="$MATRIX_FILE" SHARDS=2 "$@"
}

# remakes 'FILE...' [SETTING]...: of the results and reports, the sweep writes just these.
remakes() {
    find sweep -type f -printf '%i %T@ %P\n' | sort > before
    sweep "${@:2}"
    find sweep -type f -printf '%i %T@ %P\n' | sort | comm -13 before - | cut -d ' ' -f 3 |
        sed '/settings$/d; /^shards/d' | sort | xargs | gives "$1"
}

@test "make: each value of the sweep gives the unsharded result, with one thread a shard" {
    enter_folder_with_blanks
    new_matrix 1
    watch_shards false
    OMP_NUM_THREADS=7 OMP_PROC_BIND=true sweep MIN_COLS='7 9' SHARDS=3
    grep -c 'bound=false threads=1$' started | gives 6
    MIN_COLS=7 is_unsharded sweep/cols-7.adit
    MIN_COLS=9 is_unsharded sweep/cols-9.adit
    grep -q '<svg' sweep/cols-9.html
    adit-filter 'min_cols == 9' sweep/summary.tsv | csv id | same <(csv id < biclusters.adit) -
}

@test "make: only what a change affects is made again" {
    new_matrix 1
    watch_shards false
    sweep
    started 1/2 2/2
    touch "$MATRIX_FILE"
    remakes ''
    remakes 'cols-9.adit cols-9.html summary.tsv' MIN_COLS='8 9'
    started 1/2 2/2
    remakes 'summary.tsv'
    remakes 'cols-8.adit cols-8.html summary.tsv' TOP=3
    started
    remakes 'cols-8.adit cols-8.html summary.tsv' SHARDS=3
    started 1/3 2/3 3/3
    remakes 'cols-8.adit cols-8.html summary.tsv' MIN_ROWS=5
    MIN_ROWS=5 is_unsharded sweep/cols-8.adit
    remakes 'bits.adit cols-8.adit cols-8.html summary.tsv' BINARIZE="--threshold 'median'"
    is_unsharded sweep/cols-8.adit --threshold median
    new_matrix 2
    sweep BINARIZE="--threshold 'median'"
    is_unsharded sweep/cols-8.adit --threshold median
}

@test "make: a shard that dies leaves no file, and is the only one to run again" {
    new_matrix 1
    watch_shards 'kill -KILL $$'
    echo 2/2 > trip
    run -2 sweep --keep-going
    find sweep/shards -type f | gives sweep/shards/8/1.adit
    [ ! -e sweep/cols-8.adit ]
    started 1/2 2/2
    rm trip
    sweep
    started 2/2
    is_unsharded sweep/cols-8.adit
}

@test "make: a matrix that is not named, or not there, is an error" {
    run -2 make -f "$ROOT/pipelines/sweep.mk"
    [[ $output == *'say MATRIX=FILE'* ]]
    run -2 sweep
    [[ $output == *"$MATRIX_FILE: No such file"* ]]
}

@test "parallel: a shard that dies is named, and only it and a damaged one run again" {
    enter_folder_with_blanks
    new_matrix 1
    watch_shards 'kill -KILL $$'
    echo 3/4 > trip
    SHARDS=4 THREADS=2 run -1 parallel.sh "$MATRIX_FILE"
    [[ $output == *'shard 3 of 4 is missing'* ]]
    [ ! -e runs/latest/biclusters.adit ]
    grep -c 'threads=2$' started | gives 4
    started {1..4}/4

    rm trip
    truncate -s -5 runs/latest/shard-1.adit
    SHARDS=4 parallel.sh "$MATRIX_FILE"
    started 1/4 3/4
    is_unsharded runs/latest/biclusters.adit
    grep -q '<svg' runs/latest/biclusters.html
    SHARDS=4 parallel.sh "$MATRIX_FILE"
    started
}

@test "parallel: the shards that run at once share the memory, and are bound to no CPU" {
    new_matrix 1
    watch_shards false
    OMP_PROC_BIND=true SLURM_MEM_PER_NODE=800 SHARDS=4 JOBS=2 parallel.sh "$MATRIX_FILE"
    grep -c -- '--memory 300M bound=false' started | gives 4
    is_unsharded runs/latest/biclusters.adit

    without_sanitizers 'they need the address space'
    (ulimit -v $((1200 * 1024)) && SHARDS=3 JOBS=8 parallel.sh "$MATRIX_FILE")
    grep -c -- '/3 .*--memory 300M' started | gives 3
}

@test "parallel: a changed setting, option or matrix is a new run, and the old ones stay" {
    export SHARDS=2
    new_matrix 1
    parallel.sh "$MATRIX_FILE"
    MIN_ROWS=6 parallel.sh "$MATRIX_FILE"
    MIN_ROWS=6 is_unsharded runs/latest/biclusters.adit
    parallel.sh "$MATRIX_FILE" --threshold median
    is_unsharded runs/latest/biclusters.adit --threshold median
    new_matrix 2
    parallel.sh "$MATRIX_FILE"
    is_unsharded runs/latest/biclusters.adit
    find runs -name biclusters.adit | wc -l | gives 4
}

@test "parallel: another TOP only merges again, and another version of a tool starts anew" {
    new_matrix 1
    watch_shards false
    SHARDS=2 parallel.sh "$MATRIX_FILE"
    started 1/2 2/2
    TOP=3 SHARDS=2 parallel.sh "$MATRIX_FILE"
    started
    TOP=3 is_unsharded runs/latest/biclusters.adit
    sed -i "2i [[ \$1 != --version ]] || exec echo bibit-gen 99.0" spy/bibit-gen
    SHARDS=2 parallel.sh "$MATRIX_FILE"
    started 1/2 2/2
    find runs -name biclusters.adit | wc -l | gives 2
}

@test "parallel: a shard of another run, or of another number, is run again" {
    new_matrix 2
    SHARDS=3 parallel.sh "$MATRIX_FILE"
    other=$(realpath runs/latest)
    new_matrix 1
    SHARDS=3 parallel.sh "$MATRIX_FILE"
    cp "$other"/shard-1.* runs/latest
    cp runs/latest/shard-{2,3}.adit
    watch_shards false
    SHARDS=3 parallel.sh "$MATRIX_FILE"
    started 1/3 3/3
    is_unsharded runs/latest/biclusters.adit
}

@test "parallel: if every shard dies, the merge says so" {
    new_matrix 1
    watch_shards 'kill -KILL $$'
    printf '%s\n' 1/2 2/2 > trip
    SHARDS=2 run -1 parallel.sh "$MATRIX_FILE"
    [[ $output == *'every shard, from 1 to 2, is missing'* ]]
}

@test "parallel: bad input leaves nothing" {
    fails 1 'absent.tsv' parallel.sh absent.tsv
    SHARDS=many fails 2 "SHARDS is 'many'" parallel.sh absent.tsv
    new_matrix 1
    MIN_ROWS=abc fails 2 "--min-rows 'abc'" parallel.sh "$MATRIX_FILE"
    TOP=abc fails 2 "--top 'abc'" parallel.sh "$MATRIX_FILE"
    find runs -mindepth 1 | gives
}
