#!/usr/bin/env bats
# How a tool runs a converter. A copy of the tool finds a script in the real one's place.

load helper

# stand_in COMMANDS: what the converter does.
stand_in() {
    if [ ! -d bin ]; then
        mkdir -p bin libexec/adit
        cp "$ADIT_BUILD/bin/adit-import" bin
        printf 'PAR1\x15 and so on' > in.parquet
        seq 100000 | sed 1in | adit-import > whole.adit
    fi
    printf '#!/bin/sh\n%s\n' "$1" > libexec/adit/adit-parquet
    chmod +x libexec/adit/adit-parquet
}

# both_fail STATUS TEXT: in reading and in writing, and no file is left.
both_fail() {
    fails "$1" "$2" bin/adit-import in.parquet -o out.csv
    fails "$1" "$2" bin/adit-import whole.adit -o out.parquet
    find . -name 'out.*' -o -name '.adit-*' | gives
}

@test "a converter gets the options and the unpacked file, and its warnings are the tool's" {
    # shellcheck disable=SC2016 # for the script
    stand_in 'printf "%s\n" "$@" > words; cat "$5" > got; echo "adit-parquet: warning: odd" >&2; cat whole.adit'
    gzip < in.parquet | warns odd bin/adit-import -j 1 --na '- -'
    grep -c '^adit-import: warning: odd$' err | gives 1
    head -n 4 words | gives --threads=1 '--na=- -' -- 'standard input'
    same got in.parquet
    adit-info --count out | gives 100000
}

@test "a converter that is missing, fails or dies gives one error and no output" {
    long="in.parquet: $(seq -s ' ' 100)"
    stand_in "echo 'adit-parquet: $long' >&2; exit 2"
    both_fail 2 "adit-import: $long"
    stand_in 'head -c 500 whole.adit; kill -SEGV $$'
    both_fail 1 '.parquet: the Parquet converter died (Segmentation fault)'
    stand_in 'cat whole.adit; echo no library >&2; exit 127'
    both_fail 1 '.parquet: the Parquet converter failed with status 127: no library'
    stand_in 'echo something else; exec sleep 0.1'
    fails 1 in.parquet bin/adit-import in.parquet
    chmod -x libexec/adit/adit-parquet
    both_fail 1 'cannot start'
    rm libexec/adit/adit-parquet
    both_fail 1 "which is missing; install DuckDB's C library"
}

@test "a converter whose pipe is closed ends the tool quietly" {
    stand_in 'kill -PIPE $$'
    run -141 bin/adit-import whole.adit -o out.parquet
    [ -z "$output" ]
    [ ! -e out.parquet ]
}
