#!/usr/bin/env bats
# How every tool ends when something outside it goes wrong.

load helper
load workbook

# Each tool with options that make a small job, and last its input, from $BATS_FILE_TMPDIR.
JOBS=(
    'adit-enrich -q --sets sets.gmt biclusters'
    'adit-eval predictions'
    'adit-filter n_rows>1 biclusters'
    'adit-import table'
    'adit-info biclusters'
    'adit-itemsets baskets'
    'adit-merge shard'
    'adit-plot biclusters'
    'adit-predict tree table'
    'adit-print biclusters'
    'adit-synth matrix'
    'arm-bso baskets'
    'bibit-gen bits'
    'bibit-grow --seeds 8 planted'
    'binarize matrix'
    'c45-train table'
    'gria-fit matrix'
    'itemize --wide table'
    'moga-cluster -k 2 --generations 3 documents'
    'msr-score biclusters'
    'topn --by n_rows biclusters'
    'vectorize --text class table'
)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    seq 60 | awk 'BEGIN { print "x,y,class" }
        { print $1 % 9 "," $1 / 4 "," ($1 % 9 > 4 ? "high tide" : $1 % 2 ? "low water" : "dry sand") }' |
        tee table.csv | adit-import -o table
    adit-synth regression --rows 30 --cols 10 -o matrix
    adit-synth matrix --rows 40 --cols 14 --count 1 --height 15 --width 5 -o planted
    binarize matrix -o bits
    bibit-gen -r 3 bits -o biclusters
    adit-print --format gmt biclusters > sets.gmt
    bibit-gen -r 3 --shard 1/1 bits -o shard
    itemize --wide table -o baskets
    vectorize -q --text class table -o documents
    c45-train table -o tree
    adit-predict tree table -o predictions
}

# for_each_job COMMAND: runs it with each job's words, among the inputs and an -o file to spoil.
for_each_job() {
    cp "$BATS_FILE_TMPDIR"/* .
    mkdir spool
    export TMPDIR=$PWD/spool
    for job in "${JOBS[@]}"; do
        echo "$job"
        echo precious > out
        read -ra words <<< "$job"
        "$1" "${words[@]}"
        nothing_is_left
    done
}

nothing_is_left() {
    [ "$(< out)" = precious ]
    if has_temporary_file || compgen -G 'spool/*'; then
        return 1
    fi
}

# ends_with STATUS COMMAND...
ends_with() {
    local status=0

    "${@:2}" || status=$?
    [ $status -eq "$1" ] || { echo "status $status, not $1"; return 1; }
}

@test "no tool is left out here" {
    basename -s .c "$ROOT"/tools/*.c | gives "${JOBS[@]%% *}"
}

lose_writer() {
    [ "$1" != adit-synth ] || return 0
    local input=${*: -1}

    # Stock zstd gives the stream's bytes, of which END is the last 16 and two numbers.
    for part in "head -c 0 $input" "head -c -9 $input" "zstd -qdc < $input | head -c -18"; do
        fails 1 'standard input: ' "${@:1:$#-1}" -q -o out < <(eval "$part" && kill -KILL $BASHPID)
        nothing_is_left
    done
}

@test "a writer that is killed upstream is an error" {
    for_each_job lose_writer
}

interrupt() {
    local endless=("${@:1:$#-1}" fifo)

    [ "$1" != adit-synth ] || endless=(adit-synth poker --rows 2000000000 -j 1)
    for signal in INT TERM HUP; do
        env --default-signal "${endless[@]}" -o out 3>&- &
        until_true has_temporary_file
        kill -$signal $!
        ends_with $((128 + $(kill -l $signal))) wait $!
        nothing_is_left
    done
}

@test "SIGINT, SIGTERM and SIGHUP end a tool by that signal" {
    mkfifo fifo
    for_each_job interrupt
}

fill_disk() {
    ends_with 1 "$@" -q > /dev/full 2> err
    gives "$1: standard output: cannot write: No space left on device" < err
    ends_with 1 "$1" --help > /dev/full
    # LLVM's OpenMP needs a file of its own to start.
    [[ $(ldd "$ADIT_BUILD/bin/$1") != *libomp* ]] || return 0
    (ulimit -f 0 && ends_with 1 "$@" -q -o out) 2>&1 | gives "$1: out: cannot write: File too large"
}

@test "a full disk is an error" {
    for_each_job fill_disk
}

close_pipe() {
    ends_with 141 "$@" -q 1>&"$broken" 2> err
    gives < err
}

@test "a closed pipe ends a tool quietly, by SIGPIPE" {
    exec {broken}> >(:)
    wait $!
    for_each_job close_pipe
}

# Fails each of STARVE_ROUNDS allocations, spread over the run. A few can be done without.
starve() {
    local tool=(env "LD_PRELOAD=$ADIT_BUILD/tests/starve.so") count step

    count=$(STARVE_AT=0 "${tool[@]}" "$@" -q -j 2 -o wanted 2>&1)
    not_empty wanted
    step=$((count / ${STARVE_ROUNDS:-20} + 1))
    for ((at = 1; at <= count; at += step)); do
        echo precious > out
        if STARVE_AT=$at "${tool[@]}" "$@" -q -j 2 -o out 2> err; then
            same wanted out
        else
            [ $? -eq 1 ]
            grep -i 'memory\|allocat\|thread' err
            nothing_is_left
            refused=$((refused + 1))
        fi
    done
    echo precious > out
}

@test "a failed allocation is an error" {
    without_sanitizers "they have their own allocator"
    refused=0
    for_each_job starve
    [ $refused -gt $((${#JOBS[@]} * 10)) ]
}

@test "so is one in unpacking or parsing text" {
    without_sanitizers "they have their own allocator"
    refused=0
    JOBS=()
    for packer in gzip bzip2 xz zstd; do
        $packer < "$BATS_FILE_TMPDIR/table.csv" > "packed.$packer"
        JOBS+=("adit-import packed.$packer")
    done
    for_each_job starve
    [ $refused -gt $((${#JOBS[@]} * 10)) ]
}

@test "so is each one in reading an archive or a workbook" {
    without_sanitizers "they have their own allocator"
    refused=0
    simple
    printf 'a,b\n1,2\n' > pair.csv
    zip -q pair.zip pair.csv
    tar -cf pair.tar pair.csv
    JOBS=('adit-import pair.zip' 'adit-import pair.tar' 'adit-import in.xlsx')
    STARVE_ROUNDS=10000 for_each_job starve
    [ $refused -gt 400 ]
}

@test "so is a thread that cannot be started" {
    without_sanitizers "they need the address space"
    echo precious > out
    (ulimit -v 500000 && OMP_STACKSIZE=200M ends_with 1 adit-synth matrix -j 4 -o out)
    nothing_is_left
}

@test "a spool that finds no room is an error" {
    echo precious > out
    fails 1 'set TMPDIR to a folder with room' bash -c 'ulimit -f 1000; seq 6000000 | adit-import -o out'
    nothing_is_left
}
