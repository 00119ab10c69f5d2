#!/usr/bin/env bats
# --device, on the stand-in's fake cards.

load helper

emulated() {
    "$ADIT_BUILD/stand-in/$1" "${@:2}"
}

# They open much faster.
use_small_cards() {
    export CUDA_STAND_IN_MEMORY=1M
}

small_job() {
    adit-synth biclusters --rows 50 -n 100 --height 3 --width 4 > in.adit
    msr-score --device cpu in.adit > wanted
}

# refused TEXT [GPUS]: `gpu` fails and says so; `auto` says so too, and gives the CPU's output.
refused() {
    fails 1 "$1" emulated msr-score --device gpu ${2:+--gpus "$2"} in.adit
    warns "$1" emulated msr-score --gpus "${2:-0}" in.adit
    same out wanted
}

@test "a small job under auto makes no CUDA call, and cpu never does" {
    small_job
    CUDA_STAND_IN_LOG=log emulated msr-score in.adit | same - wanted
    CUDA_STAND_IN_LOG=log emulated msr-score --device cpu --gpus 0 in.adit | same - wanted
    [ ! -s log ]
}

@test "no driver, a stub, an old driver, no card and a wrong number" {
    small_job
    CUDA_STAND_IN_DRIVER=none refused 'no NVIDIA driver is installed'
    CUDA_STAND_IN_DRIVER=stub refused "the CUDA toolkit's stub was loaded"
    CUDA_STAND_IN_DRIVER=old refused 'driver is too old'
    CUDA_STAND_IN_DEVICES=0 refused 'no GPU was found'
    refused 'there is no GPU 4: this machine has 1' 4
}

@test "a matrix that is too big for the card" {
    small_job
    CUDA_STAND_IN_MEMORY=20K refused 'the data needs'
}

@test "the installed tool says why it has no GPU" {
    small_job
    why=$([ -n "$ADIT_NVCC" ] && echo '--device gpu: ' || echo 'built without GPU support')
    CUDA_VISIBLE_DEVICES=-1 fails 1 "$why" msr-score --device gpu in.adit
}

seeded_job() {
    adit-synth matrix --rows 95 --cols 20 -n 0 | binarize > bits.adit
    bibit-gen bits.adit > found.adit
    msr-score found.adit > scored.adit
}

# on_cards COUNT MEMORY LOG TOOL [ARGUMENT]...
on_cards() {
    CUDA_STAND_IN_DEVICES=$1 CUDA_STAND_IN_SEED=$1 CUDA_STAND_IN_MEMORY=$2 CUDA_STAND_IN_LOG=$3 \
        emulated "${@:4}" --device gpu
}

cards_used() {
    awk '$1 == "launch" { print $2 }' "$1" | sort -u | paste -sd ''
}

@test "1, 3 and 8 small cards give the same bytes, and all of them work" {
    seeded_job
    for cards in 1:0 3:012 8:01234567; do
        on_cards "${cards%:*}" 56K count bibit-gen bits.adit | same - found.adit
        on_cards "${cards%:*}" 56K score msr-score found.adit | same - scored.adit
        on_cards "${cards%:*}" 56K score msr-score --normalize found.adit > "normalized$cards"
        same normalized1:0 "normalized$cards"
        cards_used count | gives "${cards#*:}"
        cards_used score | gives "${cards#*:}"
        grep -q expand_kernel score
        rm count score
    done
}

@test "cards of different sizes, a choice among them, and one that is full" {
    seeded_job
    on_cards 3 1K,56K,9M chosen msr-score --gpus 2,1 found.adit | same - scored.adit
    cards_used chosen | gives 12
    warns 'passing over a card: GPU 1' on_cards 3 56K,1K,56K all msr-score found.adit
    same out scored.adit
    cards_used all | gives 02
}

@test "a card that is too old for the kernels is passed over" {
    seeded_job
    export CUDA_STAND_IN_TOO_OLD=1
    warns 'passing over a card: GPU 0' on_cards 2 56K log msr-score found.adit
    same out scored.adit
    cards_used log | gives 1
    fails 1 'needs CUDA_ARCH=sm_60' on_cards 1 56K log msr-score found.adit
}

@test "a list in OMP_NUM_THREADS holds no batch back for ever" {
    adit-synth matrix --rows 1000 --cols 20 -n 0 | binarize > bits.adit
    OMP_NUM_THREADS=1,8 timeout 60 "$ADIT_BUILD/stand-in/bibit-gen" --gpus 0 bits.adit |
        same - <(bibit-gen bits.adit)
}

@test "later batches are on the cards before the first is waited for" {
    adit-synth biclusters --rows 4 --cols 3500 -n 380 --height 2 --width 3436 > in.adit
    on_cards 2 256M log msr-score -j 3 in.adit | same - <(msr-score in.adit)
    sed '/^cudaStreamSynchronize/q' log > before
    grep -c '^launch.*panel_kernel' before | gives 5
    cards_used before | gives 01
}

@test "a queue grows for a tall bicluster, as far as the card has room" {
    adit-synth biclusters --rows 3000 --cols 1 --height 3000 --width 1 > in.adit
    msr-score in.adit > wanted
    adit-synth biclusters --rows 3000 --cols 1 --height 3000 --width 1 -n 1 > one.adit
    on_cards 1 160K log msr-score one.adit | same - <(msr-score one.adit)
    grep -c "^cudaHostAlloc" log | gives 5
    CUDA_STAND_IN_MEMORY=90K refused 'too little memory left'
}

# survives_each_failure TOOL INPUT: whichever call fails, `auto` loses nothing and `gpu` says why.
survives_each_failure() {
    local failures=0 calls early

    use_small_cards
    "$1" --device cpu "$2" > wanted
    CUDA_STAND_IN_LOG=log emulated "$1" --device gpu "$2" | same - wanted
    calls=$(wc -l < log)
    for call in $(seq "$calls"); do
        CUDA_STAND_IN_FAIL=$call emulated "$1" --gpus 0 "$2" 2> warning | same - wanted
        # A failure is none in the early start, which is made again, or once the results are in.
        [ -s warning ] || continue
        echo precious > kept
        CUDA_STAND_IN_FAIL=$call fails 1 '--device gpu: ' emulated "$1" --device gpu "$2" -o kept
        gives precious < kept
        failures=$((failures + 1))
    done
    early=$(($(grep -n '^cudaGetDeviceCount' log | tail -n 1 | cut -d: -f1) - 1))
    [ $((early + failures)) -ge "$(grep -n '^cudaEventElapsedTime' log | tail -n 1 | cut -d: -f1)" ]
}

@test "msr-score survives the failure of each call" {
    adit-synth matrix --rows 5 --cols 9 -n 0 | binarize | bibit-gen > in.adit
    survives_each_failure msr-score in.adit
}

@test "bibit-gen survives the failure of each call" {
    adit-synth matrix --rows 5 --cols 9 -n 0 | binarize > in.adit
    survives_each_failure bibit-gen in.adit
}

@test "a card that fails after some batches loses none of them" {
    [ "${ADIT_SANITIZE:-}" != thread ] || skip "it takes long there"
    adit-synth matrix --rows 400 --cols 70 -n 0 | binarize > bits.adit
    CUDA_STAND_IN_LOG=whole emulated bibit-gen -j 1 --gpus 0 bits.adit > /dev/null
    second_wait=$(grep -n '^cudaStreamSynchronize' whole | sed -n '2s/:.*//p')
    CUDA_STAND_IN_FAIL=$second_wait warns 'going on with the CPU' emulated bibit-gen -j 1 --gpus 0 bits.adit
    bibit-gen bits.adit | same - out
}

@test "auto turns to the GPU once a job has proved large" {
    without_sanitizers "it takes long there"
    adit-synth biclusters --rows 2000 --cols 2000 --height 1900 --width 1900 -n 1200 > in.adit
    CUDA_STAND_IN_DRIVER=none emulated msr-score -v in.adit 2>&1 > /dev/null |
        grep -c 'staying on the CPU' | gives 1
    CUDA_STAND_IN_LOG=log emulated msr-score --delta 0 in.adit > /dev/null
    [ ! -s log ]
}

@test "a tool that is asked to use its GPUs starts them before any input comes" {
    seeded_job
    use_small_cards
    {
        timeout 60 sh -c 'until grep -sq "^cudaFree 2" log; do sleep 0.01; done'
        grep '^cudaFree' log > early
        cat found.adit
    } | CUDA_STAND_IN_DEVICES=3 CUDA_STAND_IN_LOG=log emulated msr-score --gpus 0,2 | same - scored.adit
    gives 'cudaFree 0' 'cudaFree 2' < early
}

@test "auto starts a GPU early for a job that looks long, and does not wait for it if it is not" {
    without_sanitizers "it takes long there"
    awk 'BEGIN { for (i = 1; i <= 3000 * 60; i++) printf "%d%s", (rand() < 0.97), i % 60 ? "," : "\n" }' |
        bibit-gen > all.adit
    export CUDA_STAND_IN_START=600 CUDA_STAND_IN_LOG=log
    adit-filter 'id < 3000' all.adit > few.adit
    timeout 60 "$ADIT_BUILD/stand-in/msr-score" few.adit | same - <(msr-score few.adit)
    [ ! -s log ]
    adit-filter 'id < 60000' all.adit > first.adit
    timeout 60 "$ADIT_BUILD/stand-in/msr-score" first.adit | same - <(msr-score first.adit)
    gives 'cudaGetDeviceCount 0' < log
}

@test "a seed with a false size is reported from the GPU too" {
    for height in 1 101; do
        "$ADIT_BUILD/tests/craft" false-seed $height > in.adit
        fails 1 'does not give a set of its stated size' msr-score in.adit
        fails 1 'does not give a set of its stated size' emulated msr-score --device gpu in.adit
    done
}

@test "arm-bso takes no card for a short search unless asked, and each --offload runs its steps" {
    adit-synth baskets --baskets 50 --items 20 --length 3 -n 1 > in.adit
    set -- --significance 1 --bees 2 --iterations 1 in.adit
    arm-bso "$@" > wanted
    CUDA_STAND_IN_LOG=log emulated arm-bso "$@" | same - wanted
    [ ! -s log ]
    for way in regions:regions search:mark,search evaluation:count,select all:count,mark,regions,search,select; do
        CUDA_STAND_IN_DEVICES=2 CUDA_STAND_IN_LOG=$way emulated arm-bso --offload "${way%:*}" "$@" | same - wanted
        awk '$1 == "launch" { print $3 }' "$way" | sort -u | sed 's/_kernel//' | paste -sd, | gives "${way#*:}"
        cards_used "$way" | gives 0
    done
    CUDA_STAND_IN_DEVICES=0 warns 'staying on the CPU' emulated arm-bso --offload all "$@"
    same out wanted
    CUDA_STAND_IN_MEMORY=20K fails 1 'the data needs' emulated arm-bso --device gpu "$@"
}

@test "arm-bso looks for a card, once, in the middle of a long search" {
    without_sanitizers "it takes long there"
    adit-synth baskets --baskets 200000 --items 2000 --length 20 > in.adit
    set -- -q -j 1 --iterations 20 in.adit
    CUDA_STAND_IN_DRIVER=none emulated arm-bso -v "${@:2}" 2>&1 > got | grep -c 'staying on the CPU' | gives 1
    arm-bso --device cpu "$@" | same - got
}

@test "arm-bso loses nothing to a card that fails on the way" {
    adit-synth baskets --baskets 50 --items 20 --length 3 -n 1 > in.adit
    set -- --significance 1 --bees 2 --iterations 1 in.adit
    arm-bso "$@" > wanted
    for offload in all search evaluation; do
        CUDA_STAND_IN_LOG=$offload emulated arm-bso --offload $offload "$@" > /dev/null
        first=$(grep -n '^launch' $offload | sed -n '15s/:.*//p')
        for call in $(seq "$first" 2 $((first + 24))); do
            CUDA_STAND_IN_FAIL=$call warns 'going on with the CPU' emulated arm-bso --offload $offload "$@"
            same out wanted
        done
    done
    CUDA_STAND_IN_FAIL=$first fails 1 '--device gpu: ' emulated arm-bso --device gpu --offload evaluation "$@"
}

@test "moga-cluster shares a population between small cards, in the layout that is asked for" {
    adit-synth corpus --documents 400 -n 3 --length 8 --words 60 | vectorize -q > in.adit
    set -- -q -k 3 --paper --population 12 --generations 0 in.adit
    CUDA_STAND_IN_LOG=log emulated moga-cluster "$@" > wanted
    [ ! -s log ]
    on_cards 3 120K log moga-cluster "$@" | same - wanted
    [ "$(cards_used log)" != 0 ]
    awk '$1 == "launch" { print $3 }' log | sort -u | gives 'product_kernel<1>' 'sum_kernel<1>'
    CUDA_STAND_IN_LOG=terms emulated moga-cluster --gpu-layout term "$@" | same - wanted
    awk '$1 == "launch" { print $3 }' terms | sort -u | gives 'product_kernel<WARP>' 'sum_kernel<WARP>'
}

@test "moga-cluster scores dense rows on a card as on the CPU" {
    adit-synth matrix --rows 70 --cols 5 --height 20 --width 3 -n 1 -o in.adit
    set -- -k 3 --population 3 --paper --generations 2 in.adit
    emulated moga-cluster --device gpu "$@" | same - <(moga-cluster --device cpu "$@")
}

@test "moga-cluster searches dense rows through a card, and loses nothing if it fails" {
    adit-synth matrix --rows 200 --cols 5 --height 20 --width 3 -n 1 -o in.adit
    set -- -k 3 --population 2 --generations 1 in.adit
    CUDA_STAND_IN_LOG=log emulated moga-cluster "$@" > wanted
    [ ! -s log ]
    CUDA_STAND_IN_LOG=log emulated moga-cluster -j 1 --gpus 0 "$@" | same - wanted
    grep -q '^launch .* tile_' log
    call=$(grep -n '^launch' log | sed -n '3s/:.*//p')
    CUDA_STAND_IN_FAIL=$call warns 'going on with the CPU' emulated moga-cluster -j 1 --gpus 0 "$@"
    same out wanted
    CUDA_STAND_IN_FAIL=$call fails 1 '--device gpu: ' emulated moga-cluster -j 1 --device gpu "$@"
}

@test "moga-cluster loses nothing to a card that fails on the way" {
    printf '%s\n' 1,0,0 2,1,0 0,1,0 0,2,1 0,0,1 1,0,3 > in.csv
    set -- -k 2 --paper --population 3 --generations 3 in.csv
    moga-cluster "$@" > wanted
    CUDA_STAND_IN_LOG=log emulated moga-cluster --gpus 0 "$@" > /dev/null
    first=$(grep -n '^launch' log | sed -n '2s/:.*//p')
    for call in $(seq "$first" $((first + 9))); do
        CUDA_STAND_IN_FAIL=$call warns 'going on with the CPU' emulated moga-cluster --gpus 0 "$@"
        same out wanted
    done
    CUDA_STAND_IN_FAIL=$first fails 1 '--device gpu: ' emulated moga-cluster --device gpu "$@"
}

@test "the dense product goes in chunks to small cards, one of which cannot keep a factor" {
    CUDA_STAND_IN_DEVICES=2 CUDA_STAND_IN_MEMORY=1M,72K CUDA_STAND_IN_LOG=log emulated product_kernel
    cards_used log | gives 01
}

@test "the dense product survives the failure of each call" {
    use_small_cards
    CUDA_STAND_IN_LOG=log emulated product_kernel auto
    grep -c '^launch' log | gives 1
    for call in $(seq "$(wc -l < log)"); do
        CUDA_STAND_IN_FAIL=$call emulated product_kernel auto
    done
}

@test "the sums of sets go in chunks to small cards" {
    CUDA_STAND_IN_DEVICES=2 CUDA_STAND_IN_MEMORY=400K CUDA_STAND_IN_LOG=log emulated modules_kernel
    grep sparse_sets_kernel log | cards_used /dev/stdin | gives 01
}

@test "bibit-grow leaves a small search to the CPU, and shares one between small cards if asked" {
    adit-synth matrix --rows 200 --cols 16 -n 1 --height 20 --width 6 > in.adit
    set -- --seeds 8 in.adit
    CUDA_STAND_IN_LOG=log emulated bibit-grow "$@" > wanted
    [ ! -s log ]
    on_cards 2 72K log bibit-grow "$@" | same - wanted
    cards_used log | gives 01
    awk '$1 == "launch" { print $3 }' log | sort -u | gives dense_sets_kernel partners_kernel tile_form
    CUDA_STAND_IN_MEMORY=20K fails 1 'the data needs' emulated bibit-grow --device gpu "$@"
}

@test "bibit-grow looks for a card, once, for a long search" {
    without_sanitizers "it takes long there"
    adit-synth matrix --rows 3000 --cols 1200 -n 0 > in.adit
    set -- --model level --seeds 1000000 --min-cols 600 in.adit
    CUDA_STAND_IN_DRIVER=none emulated bibit-grow -v "$@" 2>&1 > got | grep -c 'staying on the CPU' | gives 1
}

@test "bibit-grow loses nothing to a card that fails in any kernel" {
    use_small_cards
    adit-synth matrix --rows 30 --cols 16 -n 1 --height 12 --width 6 > in.adit
    set -- --seeds 2 in.adit
    bibit-grow "$@" > wanted
    CUDA_STAND_IN_LOG=log emulated bibit-grow --gpus 0 "$@" > /dev/null
    for kernel in partners_kernel dense_sets_kernel tile_form; do
        call=$(grep -n "^launch 0 $kernel" log | tail -n 1 | cut -d: -f1)
        CUDA_STAND_IN_FAIL=$call warns 'going on with the CPU' emulated bibit-grow --gpus 0 "$@"
        same out wanted
        CUDA_STAND_IN_FAIL=$call fails 1 '--device gpu: ' emulated bibit-grow --device gpu "$@"
    done
}
