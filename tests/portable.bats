#!/usr/bin/env bats
# Each miner's pipeline on the portable kernels, against the SIMD ones of the native build.
# Under `make test-aarch64` the portable side is a build for that machine, run by its emulator.

load helper

native() {
    "${ADIT_NATIVE:-$ADIT_BUILD}/bin/$1" -q "${@:2}"
}

portable() {
    ADIT_SIMD=scalar ${ADIT_EMULATOR:+"$ADIT_EMULATOR"} "$ADIT_BUILD/bin/$1" -q "${@:2}"
}

# both JOB: leaves its text in the files wanted and got. Either side reads the other's streams.
both() {
    "$1" native | portable adit-print > wanted
    "$1" portable | native adit-print > got
    [ "$(wc -l < wanted)" -gt 3 ]
}

biclusters() {
    "$1" adit-synth matrix --rows 150 | "$1" adit-print | "$1" binarize | "$1" bibit-gen -r 5 -c 5 |
        "$1" msr-score | "$1" adit-filter --columns id,n_rows,n_cols,msr 'row < 3000'
}

modules() {
    "$1" adit-synth matrix --rows 300 --cols 40 --count 4 --height 25 --width 8 | "$1" bibit-grow --seeds 64 |
        "$1" adit-filter --columns rows,cols,down,model 'row > 0'
}

itemsets() {
    "$1" adit-synth baskets --baskets 3000 --items 50 | "$1" adit-itemsets --top 300
}

rules() {
    "$1" adit-synth baskets --baskets 3000 --items 200 | "$1" arm-bso --top 300
}

clusters() {
    "$1" adit-synth corpus --documents 200 | "$1" vectorize | "$1" moga-cluster -k 5 --generations 5 |
        "$1" adit-filter --columns name,cluster,similarity 'row > 0'
}

formula() {
    "$1" adit-synth regression --rows 500 --cols 40 --noise 1 | "$1" gria-fit --freedom 50
}

tree() {
    "$1" adit-synth classes --rows 3000 --cols 10 | "$1" c45-train
}

boosted_trees() {
    "$1" adit-synth classes --rows 300 --cols 5 | "$1" c45-train --model boost
}

@test "biclusters are the same, and their scores agree" {
    both biclusters
    near wanted got
}

@test "modules are the same" {
    both modules
    same wanted got
}

@test "rules are the same, and their p-values agree" {
    both rules
    near wanted got
}

@test "itemsets are the same" {
    both itemsets
    same wanted got
}

@test "clusters are the same" {
    both clusters
    near wanted got
}

@test "a formula has the same terms, and its coefficients agree" {
    both formula
    near wanted got
}

@test "a tree is the same" {
    both tree
    same wanted got
}

@test "boosted trees are the same" {
    both boosted_trees
    near wanted got
}

@test "the stored streams read alike" {
    for stream in "$ROOT"/tests/streams/*.adit; do
        native adit-print --format jsonl "$stream" > wanted
        portable adit-print --format jsonl "$stream" | same - wanted
    done
}
