#!/usr/bin/env bats
# The man pages against the tools.

load helper

# The long options in the sections of a page that list them.
documented_options() {
    sed -n '/^\.TP/{n;s/\\-/-/g;p;}' "$1" | grep -oE 'fB--[a-z0-9-]+' | cut -c3-
}

# Splits the examples into a script and the output that they show.
extract_examples() {
    sed -n '/^\.SH EXAMPLES/,/^\.SH SEE/{/^\.EX/,/^\.EE/{/^\.E[XE]/!p;};}' "$1" |
        sed "s/\\\\-/-/g; s/\\\\(aq/'/g; s/\\\\(ga/\`/g; s/\\\\&//g; s/\\\\e/\\\\/g" > examples
    sed -n 's/^[$>] //p' examples > commands
    sed '/^[$>] /d' examples > shown
}

@test "each tool's help and page agree on its synopsis and options" {
    for source in "$ROOT"/tools/*.c; do
        tool=$(basename "$source" .c)
        page=$ROOT/man/$tool.1
        "$tool" --help > help
        synopsis=$(sed -n '/^\.SH SYNOPSIS/{n;s/\\f[BIR]//g;s/\\-/-/g;p;}' "$page")
        head -n 1 help | gives "Usage: $synopsis"
        grep -oE '^  (-.,|   ) --[a-z0-9-]+' help | cut -c7- | sort > offered
        { documented_options "$page"; documented_options "$ROOT/man/adit.7" | grep -vE 'device|gpus'; } |
            sort | diff -u offered -
        "$tool" --version | grep -E "^$tool [0-9]+\.[0-9]+\.[0-9]+"
    done
}

@test "every example gives what its page shows" {
    for page in "$ROOT"/man/*.[17]; do
        extract_examples "$page"
        [ -s commands ]
        bash -e -o pipefail commands | sed '/^$/d' | diff -u shown -
    done
}

@test "the demo finds what it planted" {
    "$ROOT/scripts/demo" | grep -F 'Found 8 of the 8'
}

@test "make install lays out the tools and their pages" {
    MAKEFLAGS='' make -s -C "$ROOT" install BUILD="$ADIT_BUILD" NVCC="$ADIT_NVCC" SANITIZE="$ADIT_SANITIZE" \
        DESTDIR="$PWD/stage" PREFIX=/opt/adit
    seq 3 | stage/opt/adit/bin/adit-info --count | gives 3
    ls stage/opt/adit/share/man/{man1/topn.1,man5/adit.5,man7/adit.7}
    run -1 grep -rl 'cuda stand-in' stage/opt/adit/bin
}
