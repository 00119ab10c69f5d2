# shellcheck shell=bash
# The swarm alone, beside the exact search. --iterations keeps it from trying a proof of its own.

unpack_baskets chess.dat connect.dat retail.dat
for name in chess connect retail; do
    itemize $name > $name.adit
done

# recall: the share of the scores in the file `wanted` that the rules on standard input match.
recall() {
    adit-print --no-header --columns leverage |
        awk 'NR == FNR { left[$1]++; all++; next } left[$1]-- > 0 { hits++ } END { printf "%.3f", hits / all }' wanted -
}

# compare_searches LABEL OPTION...: the fewest iterations that reach a recall of 0.99, against a proof.
compare_searches() {
    local mine="arm-bso -q --top 1000 --significance off ${*:2}" iterations=1

    $mine --exact | adit-print --no-header --columns leverage > wanted
    until $mine --iterations $iterations | recall | awk '{ exit $1 < 0.99 }'; do
        iterations=$((iterations + 1 + iterations / 8))
    done
    compare "$1: recall 0.99 in $iterations iterations, against --exact" \
        "$(seconds 5 "$mine --iterations $iterations")" "$(seconds 3 "$mine --exact")"
}

compare_searches 'connect up to 6' --max-antecedent 6 connect.adit
compare_searches 'chess up to 8' --max-antecedent 8 chess.adit
compare_searches 'connect up to 8, confidence 0.99' --max-antecedent 8 --min-confidence 0.99 connect.adit

for name in chess retail; do
    arm-bso -q --top 1000 --significance off --exact $name.adit | adit-print --no-header --columns leverage > wanted
    for way in {guided,next,modulo,syntactic}' --search '{tabu,sls}; do
        printf '| %s, --regions %s: recall after 1, 10 and 100 iterations |' $name "$way"
        for iterations in 1 10 100; do
            took=$(seconds 1 "arm-bso -q --top 1000 --significance off --regions $way --iterations $iterations $name.adit -o found.adit")
            printf ' %s in %s s |' "$(recall < found.adit)" "$took"
        done
        echo
    done
done
