# shellcheck shell=bash
# Bash completion for the adit tools, each of which lists its own options.
# This file is installed under every tool's name, and completes the tool that it is named for.

# Leaves file names to the shell, which knows how to quote them.
_adit_files() {
    compopt -o default
}

_adit_words() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
    [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace
}

_adit() {
    local tool=${1/#\~\//$HOME/} current=$2 previous=$3 word
    local name letter argument choices names=
    COMPREPLY=()

    for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        if [[ $word == -- ]]; then
            _adit_files
            return
        fi
    done

    # Bash splits --name=value into three words.
    [[ $current != = ]] || current=
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    while read -r name letter argument choices; do
        names+=" $name"
        [[ $argument != . && ($previous == "$name" || ($letter != . && $previous == "$letter")) ]] ||
            continue
        if [[ $choices ]]; then
            _adit_words "$choices" "$current"
        elif [[ $argument == *FILE* || $argument == STEM ]]; then
            _adit_files
        fi
        return
    done < <("$tool" --list-options 2> /dev/null)

    if [[ $current == -* ]]; then
        _adit_words "$names" "$current"
    elif [[ ${tool##*/} == adit-synth ]]; then
        choices=$("$tool" --help | sed -n 's/[,.]//g; s/ or / /; s/.*KIND is //p')
        for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
            [[ " $choices " != *" $word "* ]] || return 0
        done
        _adit_words "$choices" "$current"
    else
        _adit_files
    fi
}

complete -F _adit "${BASH_SOURCE[0]##*/}"
