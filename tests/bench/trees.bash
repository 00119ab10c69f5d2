# shellcheck shell=bash
# c45-train from C4.5's text files, beside C5.0, J48 and scikit-learn. J48 comes from Debian's weka.

WEKA=${WEKA:-/usr/share/java/weka.jar}
J48_LIMIT=100
[ -f "$WEKA" ] || { echo "bench: no $WEKA; install weka, or set WEKA" >&2; exit 1; }
need_peers r-c50
rscript=$PEERS/bin/Rscript
need_peers pandas scikit-learn

for ending in names data; do
    need_data trees/adult.$ending
    sed 's/, */,/g' "$ADIT_DATA/trees/adult.$ending" > adult.$ending # Weka keeps blanks after commas
done
adit-synth poker --rows 1000000 | adit-print --format csv --no-header > poker.data
{
    echo "$(seq -s, 0 9)."
    for card in 1 2 3 4 5; do printf 'S%d: 1,2,3,4.\nC%d: %s.\n' $card $card "$(seq -s, 13)"; done
} > poker.names
adit-synth classes --rows 500000 --cols 50 | adit-print --format csv --no-header > numbers.data
{ echo "$(cut -d, -f51 numbers.data | sort -u | paste -sd,)."; seq 50 | sed 's/.*/x&: continuous./'; } > numbers.names

# c50 STEM: the seconds of C5.0's own C code, given the two files' text, without value subsets.
c50() {
    "$rscript" -e 'invisible(loadNamespace("C50"))' \
        -e 'text <- lapply(commandArgs(TRUE), function(f) readChar(f, file.size(f), TRUE))' \
        -e 'took <- system.time(z <- .C("C50", text[[1]], text[[2]], "", FALSE, FALSE, 0L, 1L, FALSE, 0, 1L, 0L, 0.25, 2L, FALSE, TRUE, tree = "", rules = "", output = "", PACKAGE = "C50"))' \
        -e 'stopifnot(nchar(z[["tree"]]) > 1000); cat(took[["elapsed"]])' "$1.names" "$1.data"
}

# j48 STEM: the seconds that it says the tree took to build. A run that is stopped counts as its limit.
j48() {
    local status=0

    timeout $J48_LIMIT java -Xmx8g -Xss64m -cp "$WEKA" weka.classifiers.trees.J48 -t "$1.names" -no-cv -o > j48.log 2>&1 || status=$?
    if [ $status -eq 124 ]; then echo $J48_LIMIT; else grep -oP 'build model: \K[0-9.]+' j48.log; fi
}

for name in adult poker numbers; do
    rm -f one two
    for _ in $(seq 9); do
        seconds 1 "c45-train -j 1 -f $name -o one.adit" >> one
        seconds 1 "measured c45-train -j 2 -f $name -o two.adit" >> two
    done
    cmp one.adit two.adit
    by_c50=$(c50 "$name")
    by_j48=$(j48 "$name")
    by_sklearn=$("$PEERS/bin/python" "$BENCH/trees_peer.py" "$name.data")
    compare "$name, one thread, against C5.0" "$(median < one)" "$by_c50"
    compare "$name, one thread, against J48, stopped at $J48_LIMIT s" "$(median < one)" "$by_j48"
    compare "$name, one thread, against scikit-learn" "$(median < one)" "$by_sklearn"
    compare "$name, two threads, against one" "$(median < two)" "$(median < one)"
    printf '| %s, peak memory | %s MB | | |\n' "$name" "$(megabytes c45-train.peak)"
done
rm poker.data numbers.data
