#!/usr/bin/env bats
# --device, on the stand-in's fake cards.

load helper

emulated() {
    "$ADIT_BUILD/stand-in/$1" "${@:2}"
}

small_job() {
    adit-synth biclusters --rows 50 -n 100 --height 3 --width 4 > in.adit
    msr-score --device cpu in.adit > wanted
}

# refused TEXT [OPTION]...: `gpu` fails and says so; `auto` says so too, and gives the CPU's output.
refused() {
    fails 1 "$1" emulated msr-score --device gpu "${@:2}" in.adit
    warns "$1" emulated msr-score --gpus 0 "${@:2}" in.adit
    cmp out wanted
}

@test "a small job under auto makes no CUDA call, and cpu never does" {
    small_job
    CUDA_STAND_IN_LOG=log emulated msr-score in.adit | cmp - wanted
    CUDA_STAND_IN_LOG=log emulated msr-score --device cpu --gpus 0 in.adit | cmp - wanted
    [ ! -s log ]
}

@test "no driver, an old driver, no card and a wrong number" {
    small_job
    CUDA_STAND_IN_DRIVER=none refused 'no NVIDIA driver is installed'
    CUDA_STAND_IN_DRIVER=old refused 'driver is too old'
    CUDA_STAND_IN_DEVICES=0 refused 'no GPU was found'
    refused 'there is no GPU 4: this machine has 1' --gpus 4
}

@test "a matrix that is too big for the card" {
    small_job
    CUDA_STAND_IN_MEMORY=20K refused 'the matrix needs'
}

@test "the installed tool says why it has no GPU" {
    small_job
    why=$([ -n "$ADIT_NVCC" ] && echo '--device gpu: ' || echo 'built without GPU support')
    CUDA_VISIBLE_DEVICES=-1 fails 1 "$why" msr-score --device gpu in.adit
}
