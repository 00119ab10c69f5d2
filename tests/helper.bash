# shellcheck shell=bash disable=SC2154 # `run` sets output and stderr
# Every test runs in its own empty folder, with the tools on the PATH and pipefail on.

bats_require_minimum_version 1.7.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ROOT
export ADIT_BUILD=${ADIT_BUILD:-$ROOT/build}
export PATH=$ADIT_BUILD/bin:$PATH
export LC_ALL=C
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=atexit_sleep_ms=0

setup() {
    set -o pipefail
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

# gives LINE...: standard input is exactly these lines.
gives() {
    diff -u <([ $# -eq 0 ] || printf '%s\n' "$@") -
}

# csv [COLUMNS]: the records on standard input, without a header. A lone missing value is an empty line.
csv() {
    adit-print --format csv --no-header ${1:+--columns "$1"} | sed 's/^""$//'
}

json() {
    adit-print --format jsonl "$@"
}

# fails STATUS TEXT COMMAND...: the command exits so, with one line that holds the text.
fails() {
    run "-$1" --separate-stderr "${@:3}"
    [[ $stderr == *"$2"* && $stderr != *$'\n'* ]] || {
        echo "expected one line with '$2', and got: $stderr"
        return 1
    }
}

# warns TEXT COMMAND...: the command succeeds and says so. Its output goes to the file `out`.
warns() {
    "${@:2}" > out 2> err
    grep -F -- "$1" err | grep -q 'warning: '
}

# notes TEXT COMMAND...: likewise, for a message that is no warning.
notes() {
    "${@:2}" > out 2> err
    grep -F -- "$1" err | grep -qv 'warning: '
}

# not_empty FILE: it has more than white space, and if it is a record stream, it has records.
not_empty() {
    if [ "$(od -An -tx1 -N4 "$1")" = ' 28 b5 2f fd' ]; then
        [ "$(adit-info --quiet --count "$1")" -gt 0 ]
    else
        grep -aq '[^[:space:]]' "$1"
    fi || {
        echo "expected some output in $1, and it is empty"
        return 1
    }
}

# compared COMMAND FILE FILE: runs the command on copies of the files, if neither is empty.
compared() {
    local copies
    copies=$(mktemp -d -p "$BATS_TEST_TMPDIR") &&
        cat -- "$2" > "$copies/first" && cat -- "$3" > "$copies/second" &&
        (cd "$copies" && not_empty first && not_empty second && "$1" first second) &&
        rm -r "$copies"
}

# same FILE FILE: they are equal and not empty. Either may be a pipe, or - for standard input.
same() {
    compared equal_files "$@"
}

# different FILE FILE: likewise, but they differ.
different() {
    compared unequal_files "$@"
}

equal_files() {
    cmp "$@" || {
        diff -u "$@" | head -n 40
        return 1
    }
}

unequal_files() {
    ! cmp -s "$@"
}

# near FILE FILE: two tables agree, their numbers to 1e-9, and are not empty.
near() {
    compared near_files "$@"
}

near_files() {
    [ "$(wc -l < "$1")" -eq "$(wc -l < "$2")" ] || return
    paste -d '\n' "$1" "$2" | awk -F '[,\t]' '
        NR % 2 { split($0, wanted); next }
        {
            for (i = 1; i <= NF; i++) {
                room = 1e-9 * ($i < 0 ? -$i : $i) + 1e-13
                if ($i != wanted[i] && !($i != "" && wanted[i] != "" && ($i - wanted[i]) ^ 2 <= room ^ 2)) {
                    print "line " NR / 2 ": " $i " is not " wanted[i]
                    exit 1
                }
            }
        }'
}

# same_at_any_thread_count COMMAND: its output, which is left in `out1`, is the same and not empty.
same_at_any_thread_count() {
    for threads in 1 2 5; do
        OMP_NUM_THREADS=$threads bash -o pipefail -c "$1" > "out$threads"
    done
    same out1 out2
    same out1 out5
}

without_sanitizers() {
    [ -z "${ADIT_SANITIZE:-}" ] || skip "$1"
}

# until_true COMMAND...: waits up to ten seconds.
until_true() {
    for _ in $(seq 1000); do
        "$@" && return
        sleep 0.01
    done
    return 1
}

has_temporary_file() {
    compgen -G '.adit-*' > /dev/null
}
