#!/usr/bin/env bats
# The CUDA stand-in must pass correct code and catch planted bugs. The cases are in cuda/cases/.

bats_require_minimum_version 1.7.0

setup() {
    unset "${!CUDA_STAND_IN_@}"
    export CUDA_STAND_IN_DEVICES=2 CUDA_STAND_IN_MEMORY=1M
    export TSAN_OPTIONS="${TSAN_OPTIONS:-} halt_on_error=1 atexit_sleep_ms=0 log_path=stderr"
    export ASAN_OPTIONS="${ASAN_OPTIONS:-} log_path=stderr"
    ulimit -c 0
}

faults() {
    "$ADIT_BUILD/tests/cuda/faults" "$@"
}

needs_sanitizer() {
    [[ ${ADIT_SANITIZE:-} == "$1" ]] || skip "needs the $1 sanitizer"
}

# prints CASE OUTPUT: the case succeeds, and prints exactly this on stdout and stderr together.
prints() {
    run -0 faults "$1"
    echo "$output"
    [[ $output == "$2" ]]
}

passes() {
    for seed in 1 2 3; do
        CUDA_STAND_IN_SEED=$seed prints "$1" ""
    done
}

# fails CASE PATTERN: the case fails, and part of its output matches.
fails() {
    run ! faults "$1"
    echo "$output"
    [[ $output =~ $2 ]]
}

# aborts CASE PATTERN: the stand-in itself stops the case.
aborts() {
    fails "$1" "^cuda stand-in: .*$2"
    [[ $status == 134 ]]
}

@test "barriers order shared memory, and whole warps may return early" {
    passes barriers
}

@test "shuffles move 32- and 64-bit values" {
    passes shuffles
}

@test "votes count the lanes of their mask" {
    passes ballots
}

@test "bit and maths functions" {
    passes arithmetic
}

@test "integer atomics" {
    passes atomics
}

@test "streams finish their work when synchronised" {
    passes streams
}

@test "the default stream keeps order with blocking streams" {
    passes default_stream
}

@test "asynchronous copies are done with pageable memory on return" {
    passes pageable_copies
}

@test "events wait and time" {
    passes events
}

@test "each host thread has its own current device" {
    passes several_devices
}

@test "a launch beyond the limits returns an error" {
    passes launch_limits
}

@test "a full device refuses memory and recovers" {
    passes out_of_memory
}

@test "the seed decides the order of blocks and of threads" {
    cd "$BATS_TEST_TMPDIR"
    CUDA_STAND_IN_SEED=1 faults print_order >one
    CUDA_STAND_IN_SEED=2 faults print_order >two
    CUDA_STAND_IN_SEED=1 faults print_order | cmp - one
    [[ $(sort -u one | wc -l) == 490 ]]
    [[ $(cut -d' ' -f1 one) != "$(cut -d' ' -f1 two)" ]]
    [[ $(cut -d' ' -f2 one) != "$(cut -d' ' -f2 two)" ]]
}

@test "the default machine has one device of 256M" {
    unset CUDA_STAND_IN_DEVICES CUDA_STAND_IN_MEMORY
    prints print_machine $'driver current, error 0, count 1\n268435456'
}

@test "a list gives each device its memory, and its last entry serves for the rest" {
    CUDA_STAND_IN_DEVICES=4 CUDA_STAND_IN_MEMORY=500,2K,5G prints print_machine \
        $'driver current, error 0, count 4\n500\n2048\n5368709120\n5368709120'
}

@test "no driver, an old driver and no device can be told apart" {
    CUDA_STAND_IN_DRIVER=none prints print_machine "driver none, error 35, count -1"
    CUDA_STAND_IN_DRIVER=old prints print_machine "driver old, error 35, count -1"
    CUDA_STAND_IN_DEVICES=0 prints print_machine "driver current, error 100, count 0"
}

@test "a malformed setting is fatal" {
    CUDA_STAND_IN_DEVICES=-1 aborts print_machine "bad number '-1'"
    CUDA_STAND_IN_MEMORY=1M,2T aborts print_machine "bad size '2T'"
    CUDA_STAND_IN_DRIVER=new aborts print_machine "'new' is not"
}

@test "an injected failure of a copy or an allocation affects only that call" {
    CUDA_STAND_IN_FAIL=5 prints print_statuses "0 999 0 0 0 0 0 lost"
    CUDA_STAND_IN_FAIL=6 prints print_statuses "0 0 2 0 0 0 0 arrived"
    CUDA_STAND_IN_FAIL=11 prints print_statuses "0 0 0 0 0 0 0 arrived"
}

@test "an injected failure of a launch or a synchronisation sticks to its device" {
    CUDA_STAND_IN_FAIL=4 prints print_statuses "719 719 719 719 719 0 0 lost"
    CUDA_STAND_IN_FAIL=7 prints print_statuses "0 0 0 719 719 0 0 lost"
}

@test "the log gains a line for each call that can be made to fail" {
    log=$BATS_TEST_TMPDIR/log
    echo earlier >"$log"
    CUDA_STAND_IN_LOG=$log faults print_statuses
    diff - "$log" <<'END'
earlier
cudaMalloc 0
cudaMallocHost 0
cudaMemsetAsync 0
launch 0 fill
cudaMemcpyAsync 0
cudaMalloc 0
cudaStreamSynchronize 0
cudaFree 0
cudaSetDevice 1
cudaDeviceSynchronize 1
END
}

@test "caught: a missing __syncthreads" {
    fails missing_syncthreads "wrong result|ThreadSanitizer: data race"
}

@test "caught: a missing __syncwarp" {
    needs_sanitizer thread
    fails missing_syncwarp "ThreadSanitizer: data race.*read_other_lane"
}

@test "caught: a missing atomic" {
    needs_sanitizer thread
    fails missing_atomic "ThreadSanitizer: data race.*count_plainly"
}

@test "caught: an access outside global memory" {
    fails global_overrun "wrote past the end of a 124-byte|AddressSanitizer: use-after-poison"
    fails global_underrun "wrote before the start of a 128-byte|AddressSanitizer: use-after-poison"
    aborts guard_page_overrun "thread 64 touched byte 256 of a 256-byte allocation"
}

@test "caught: an overrun of shared memory" {
    needs_sanitizer address
    fails shared_overrun "AddressSanitizer: global-buffer-overflow|insufficient space"
}

@test "caught: uninitialised global memory" {
    fails uninitialised_global "wrong result"
}

@test "caught: uninitialised shared memory" {
    fails uninitialised_shared "wrong result"
}

@test "caught: a divergent barrier" {
    aborts divergent_barrier "divergent barrier: threads wait at both .*kernel_bugs.cuh:[0-9]+ and"
    aborts abandoned_barrier "divergent barrier: part of warp 1 returned"
}

@test "caught: a warp function that its mask does not describe" {
    aborts divergent_shuffle "deadlock: thread 0 waits in __shfl_down_sync"
    aborts wrong_mask "is not in its own mask 0x0000ffff"
}

@test "caught: a host pointer or a freed one as an argument" {
    aborts host_pointer "fill: argument 1 does not point to live device memory"
    aborts freed_pointer "fill: argument 1 does not point to live device memory"
}

@test "caught: another device's pointer" {
    aborts foreign_pointer "argument 1 points to device 0, but the launch is on device 1"
    aborts foreign_pointer_in_struct "touched byte 0 of a 4-byte allocation on device 0"
}

@test "caught: the host reading device memory" {
    aborts host_reads_device "the host touched memory of device 0"
}

@test "caught: a copy that overruns or runs the wrong way" {
    aborts copy_overrun "128 bytes at offset 4 overrun a 128-byte allocation"
    aborts copy_backwards "told to copy device to host, but the pointers say host to device"
}

@test "caught: a dead handle" {
    aborts double_free "does not start a live device allocation"
    aborts destroyed_stream "used after cudaStreamDestroy"
}

@test "caught: a missing synchronisation" {
    fails missing_stream_sync "wrong result"
    fails event_recorded_early "wrong result"
    fails pinned_source_reused "wrong result"
    fails upload_overtaken "wrong result"
}
