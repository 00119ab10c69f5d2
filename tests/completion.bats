#!/usr/bin/env bats
# Completion in bash.

load helper

# offers WORD...: what the last word may become, on one line. FILES stands for the shell's own names.
offers() {
    bash -c '
        source "$0"
        compopt() { [ "$*" = "-o default" ] && COMPREPLY=(FILES); }
        COMP_WORDS=("$@")
        COMP_CWORD=$(($# - 1))
        _adit "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"' "$ROOT/scripts/completion.bash" "$@"
}

@test "every tool offers the options of its help" {
    for source in "$ROOT"/tools/*.c; do
        tool=$(basename "$source" .c)
        offers "$tool" - | gives "$("$tool" --help | grep -oE '^  (-.,|   ) --[a-z0-9-]+' | cut -c7- | xargs)"
    done
    offers bibit-gen --min | gives '--min-rows --min-cols'
    offers bibit-gen --histogram --sha | gives --shard
}

@test "an option's value is one of its choices, a file, or nothing" {
    offers arm-bso --by l | gives 'lift leverage'
    offers adit-print -f js | gives jsonl
    offers msr-score --device = | gives 'auto cpu gpu'
    offers msr-score --device = c | gives cpu
    offers moga-cluster --pick '' | gives 'modularity ch db'
    offers adit-merge --pick m | gives modularity
    offers binarize -t me | gives 'mean median'
    offers binarize --threshold q | gives quantile:
    offers vectorize --language fr | gives french
    offers vectorize --language non | gives none
    offers topn -o '' | gives FILES
    offers itemize --names '' | gives FILES
    offers c45-train -f '' | gives FILES
    offers topn --top '' | gives ''
    offers binarize --na - | gives ''
}

@test "operands are files, or adit-synth's kinds" {
    offers topn '' | gives FILES
    offers topn --largest a | gives FILES
    offers topn . '' | gives FILES
    offers topn -- -x --l | gives FILES
    offers adit-synth c | gives 'corpus classes'
    offers adit-synth --seed 2 r | gives regression
    offers adit-synth matrix '' | gives ''
    offers adit-synth matrix --ro | gives --rows
}

@test "the tab key completes a command in an interactive shell" {
    seq 2 > 'two lines.txt'
    ln -s "$ROOT/scripts/completion.bash" adit-print
    printf '%s\n' 'source ./adit-print' $'adit-print --form\tjs\ttw\t--outp\tfirst' \
        $'adit-print --format=js\ttwo\\ l\t> second' exit |
        HISTFILE=/dev/null INPUTRC=/dev/null script -qec 'bash --norc -i' /dev/null
    json 'two lines.txt' | same - first
    same first second
}
