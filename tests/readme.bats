#!/usr/bin/env bats
# The README against the tools.
# shellcheck disable=SC2016 # backquotes are Markdown here, and an inner shell expands the rest

load helper

# first_block LANGUAGE: the lines of the README's first code block in that language.
first_block() {
    sed -n "/^\`\`\`$1\$/,\${/^\`\`\`\$/q;/^\`\`\`/!p;}" "$ROOT/README.md"
}

# as_in_clone COMMAND: runs it with the tools in build/bin, and not on the PATH. They are built
# already, so make only sees that it knows its goals.
as_in_clone() {
    mkdir build
    ln -s "$ADIT_BUILD/bin" build/bin
    MAKEFLAGS='' PATH=/usr/bin:/bin bash -e -o pipefail -c '
        make() { command make --dry-run -C "$ROOT" BUILD="$ADIT_BUILD" "$@" > /dev/null; }
        eval "$0"' "$1"
}

@test "the README's first command gives the output and the picture that it shows" {
    as_in_clone "$(first_block sh)" 2>&1 | sed '/^$/d' | same <(first_block text) -

    eval "$(sed -n 's/^`\(adit-plot .*\)` draws .*/\1/p' "$ROOT/README.md")"
    same module.svg "$ROOT/docs/bicluster.svg"
}

@test "the README lists every tool" {
    sed -n 's/^| `\([a-z0-9-]*\)` |.*/\1.c/p' "$ROOT/README.md" | sort |
        same <(cd "$ROOT/tools" && printf '%s\n' *.c) -
}

@test "the changelog has a section for this version" {
    grep -x "## $(topn --version | cut -d ' ' -f 2)" "$ROOT/CHANGELOG.md"
}
