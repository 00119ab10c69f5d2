# shellcheck shell=bash
# Inputs past the stated limits, for the tests and the benchmark of them.

# bomb PACKER HEADER LINE: 10 GB of that line, as a thousand members.
bomb() {
    local members=()

    awk -v line="$3" 'BEGIN { for (size = 0; size < 1e7; size += length(line)) printf "%s", line }' |
        "$1" > member
    for _ in {1..1000}; do members+=(member); done
    printf '%b' "$2" | "$1" | cat - "${members[@]}"
    rm member
}

# wide_table COLUMNS ROWS
wide_table() {
    awk -v cols="$1" -v rows="$2" 'BEGIN {
        for (row = 0; row <= rows; row++)
            for (col = 1; col <= cols; col++)
                printf "%s%s", row ? (row * col + int(col / 7)) % 10 : "c" col, col < cols ? "," : "\n"
    }'
}

# deep_expression PREFIX: 100,000 of them, which is near the most that one argument can hold.
deep_expression() {
    printf -- "$1%.0s" $(seq 100000)
    echo 'c1 > 0'
}

# capped COMMAND...: with 1 GB of address space.
capped() {
    (ulimit -v 976562 && exec "$@")
}
