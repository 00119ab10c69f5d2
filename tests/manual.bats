#!/usr/bin/env bats
# The man pages against the tools.

load helper

# The long options in the sections of a page that list them.
documented_options() {
    sed -n '/^\.TP/{n;s/\\-/-/g;p;}' "$1" | grep -oE 'fB--[a-z0-9-]+' | cut -c3-
}

# Splits the examples into a script and the output that they show. An example is a display, in any
# section, whose first line is a command. A page's examples run in order, in one folder.
extract_examples() {
    awk '/^\.EX/ { getline; example = /^\$ / } /^\.EE/ { example = 0 } example' "$1" |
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
        {
            documented_options "$page"
            documented_options "$ROOT/man/adit.7" | grep -vE 'device|gpus|shard'
            if tr '\n' ' ' < "$page" | grep -q 'reading options of'; then
                documented_options "$ROOT/man/adit-import.1"
            fi
        } | sort -u | same offered -
        "$tool" --version | grep -E "^$tool [0-9]+\.[0-9]+\.[0-9]+"
    done
}

@test "every example gives what its page shows" {
    for page in "$ROOT"/man/*.[17]; do
        echo "$page"
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")"
        extract_examples "$page"
        # No command stands elsewhere on the page, where it would not be run.
        sed -n '/^[$>] /p' "$page" | wc -l | gives "$(wc -l < commands)"
        MAKEFLAGS='' pipelines=$ROOT/pipelines bash -e -o pipefail commands |
            sed '/^$/d' | same shown -
    done
}
