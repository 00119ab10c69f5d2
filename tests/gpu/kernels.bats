#!/usr/bin/env bats
# The GPU against the CPU. These run under the stand-in, and from the bundle on real cards.

load ../helper

# Where the programs with kernels are: by default, those that were linked with the stand-in.
GPU=${ADIT_GPU_PROGRAMS:-$ADIT_BUILD/stand-in}

# scores_agree FILE [OPTION]...
scores_agree() {
    msr-score --device cpu "$@" | csv id,msr > wanted
    "$GPU/msr-score" --device gpu "$@" | csv id,msr > got
    [ -s got ]
    near wanted got
}

@test "the MSR kernel agrees with the definition at awkward sizes" {
    "$GPU/msr_kernel"
}

@test "msr-score gives the CPU's scores for listed biclusters" {
    for size in 5 30 65; do
        adit-synth biclusters --cols 65 -n 33 --height $size --width $size > in.adit
        scores_agree in.adit
        scores_agree in.adit --normalize
    done
}

@test "msr-score gives the CPU's scores for seeds, with gaps, --delta and --top" {
    for missing in 0 0.02; do
        adit-synth matrix --rows 40 --cols 30 -n 1 --height 9 --width 9 --missing $missing |
            binarize | bibit-gen > in.adit
        scores_agree in.adit
        scores_agree in.adit --delta 0.02
        scores_agree in.adit --top 7
    done
}

@test "sharing a card changes no byte" {
    adit-synth biclusters -n 1025 --height 4 --width 9 > in.adit
    "$GPU/msr-score" --device gpu --gpus 0 --normalize in.adit > one
    "$GPU/msr-score" --device gpu --gpus 0,0,0 --normalize in.adit | same - one
}

@test "the kernels that count and expand seeds agree with brute force at awkward sizes" {
    "$GPU/cover_kernel"
}

@test "bibit-gen gives the CPU's bytes" {
    for cols in 12 40 130; do
        adit-synth matrix --rows 47 --cols $cols -n 1 --height 6 --width 10 | binarize > bits.adit
        for options in '-r 2' '-r 3 --gpus 0,0' '--histogram'; do
            # shellcheck disable=SC2086 # several options
            "$GPU/bibit-gen" --device gpu $options bits.adit | same - <(bibit-gen --device cpu $options bits.adit)
        done
    done
}

@test "large biclusters are scored panel by panel" {
    adit-synth biclusters --rows 90 --cols 700 -n 3 --height 33 --width 600 --missing 0.0001 > in.adit
    scores_agree in.adit --normalize
}

@test "each of the swarm's steps agrees with the CPU's, round by round" {
    "$GPU/swarm_kernel"
}

@test "arm-bso gives the CPU's bytes under every --offload" {
    adit-synth baskets --baskets 600 --items 30 --length 3 --skew 2 -n 2 > in.adit
    for way in all:guided regions:next search:modulo evaluation:syntactic; do
        for search in guided:0.05 "${way#*:}:off"; do
            set -- -q --regions "${search%:*}" --significance "${search#*:}" \
                --bees 5 --iterations 1 --max-consequent 2 in.adit
            "$GPU/arm-bso" --device gpu --offload "${way%:*}" "$@" | same - <(arm-bso --device cpu "$@")
        done
    done
}

@test "a population's products agree with their definition, in both layouts" {
    "$GPU/centroids_kernel"
}

@test "moga-cluster's search of dense rows gives the CPU's bytes" {
    adit-synth matrix --rows 150 --cols 20 --height 20 --width 3 -n 1 -o in.adit
    for k in 3 50; do
        set -- -q -k $k --population 2 --generations 1 in.adit
        "$GPU/moga-cluster" --device gpu "$@" | same - <(moga-cluster --device cpu "$@")
    done
}

@test "moga-cluster gives the CPU's bytes in both layouts" {
    adit-synth corpus --documents 21 -n 3 --length 20 | vectorize -q > in.adit
    for layout in document term; do
        for method in '--paper --generations 2' '--generations 1 --gpus 0,0'; do
            # shellcheck disable=SC2086 # several options
            set -- -q -k 2..3 --population 3 $method in.adit
            "$GPU/moga-cluster" --device gpu --gpu-layout $layout "$@" | same - <(moga-cluster --device cpu "$@")
        done
    done
}

@test "the dense product has the CPU's bits at awkward sizes, in every layout" {
    CUDA_STAND_IN_MEMORY=2M "$GPU/product_kernel"
}

@test "the kernels that pair bit rows and sum sets of columns agree with their definitions" {
    CUDA_STAND_IN_MEMORY=2M "$GPU/modules_kernel"
}

@test "bibit-grow gives the CPU's bytes for a dense matrix and for sparse single cells" {
    adit-synth matrix --rows 60 --cols 24 -n 1 --height 12 --width 8 --missing 0.01 > dense.adit
    awk -v genes=100 -v cells=200 -f "$BATS_TEST_DIRNAME/cells.awk" > cells.mtx
    for file in dense.adit cells.mtx; do
        set -- -q --seeds 6 $file
        CUDA_STAND_IN_MEMORY=2M "$GPU/bibit-grow" --device gpu "$@" > got
        bibit-grow --device cpu "$@" | same - got
        csv id < got | grep -qx 1
    done
}
