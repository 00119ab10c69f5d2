# shellcheck shell=bash
# Tables to fit, and ways to look at a formula.

# table ROWS HEADER CELLS: the cells are awk's, from the row i and a, b, c, d and e, uniform in [0, 1).
table() {
    awk -v rows="$1" -v header="$2" '
        function draw() { state = state * 48271 % 2147483647; return int(state / 2147.483647) / 1e6 }
        BEGIN {
            OFS = ","; OFMT = CONVFMT = "%.17g"; state = 987654321; print header
            for (i = 1; i <= rows; i++) { a = draw(); b = draw(); c = draw(); d = draw(); e = draw(); print '"$3"' }
        }'
}

# The model on standard input, on one line, to 6 digits.
rounded() {
    adit-print --no-header | awk -F '\t' '{ printf "%s%s:%.6g", (NR > 1 ? " " : ""), $1, $2 } END { print "" }'
}

terms() {
    adit-print --no-header --columns term | paste -sd ' '
}

summary() {
    adit-print --no-header --format csv --table summary --columns "$1"
}
