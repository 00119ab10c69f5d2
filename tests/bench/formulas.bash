# shellcheck shell=bash
# gria-fit's default beside earth, Cubist and LightGBM on real tables, each on one thread.
# Every fifth row is held out. The peers' times are for the fit alone.

need_peers r-earth r-cubist
rscript=$PEERS/bin/Rscript
need_peers lightgbm

# hold_out NAME: splits the table on standard input into NAME.train and NAME.test.
hold_out() {
    adit-print -q --format csv | awk -v stem="$1" '
        NR == 1 || (NR - 1) % 5 { print > (stem ".train") }
        NR == 1 || (NR - 1) % 5 == 0 { print > (stem ".test") }'
}

# fit_formula NAME: the name, seconds, holdout RMSE and terms, as the peers give them.
fit_formula() {
    echo "$1 $(seconds 5 "{ gria-fit -q -j 1 --split 75:25:0 $1.train > model.adit; }")" \
        "$(adit-predict -q model.adit "$1.test" | adit-eval | adit-print --no-header --columns rmse)" \
        "$(adit-print --table summary --no-header --columns terms model.adit)"
}

# compare_formulas LABEL NAME...
compare_formulas() {
    local name peer

    for name in "${@:2}"; do fit_formula "$name"; done > ours
    OMP_NUM_THREADS=1 "$rscript" "$BENCH/formulas_peer.R" earth "${@:2}" > earth.results
    "$rscript" "$BENCH/formulas_peer.R" Cubist "${@:2}" > Cubist.results
    "$PEERS/bin/python" "$BENCH/formulas_peer.py" "${@:2}" > LightGBM.results
    paste -d ' ' ours {earth,Cubist,LightGBM}.results | awk '{
        printf "| %s: holdout RMSE (size) | %.5g (%d) | earth %.5g (%d), Cubist %.5g (%d), LightGBM %.5g (%d) | |\n",
            $1, $3, $4, $7, $8, $11, $12, $15, $16 }'
    for peer in earth Cubist LightGBM; do
        paste -d ' ' ours $peer.results | awk -v label="$1" -v peer=$peer '
            { ours += $2; theirs += $6; ratio += log($3 / $7); terms += $4; size += $8 }
            END {
                printf "| %s, against %s: %.3f of its RMSE, with %.1f terms to its size of %.1f | %.3f s | %.3f s | %.2fx |\n",
                    label, peer, exp(ratio / NR), terms / NR, size / NR, ours, theirs, theirs / ours
            }'
    done
}

tables=(abalone ames bike_day california computers deliveries diamonds hitters insurance planets)
for name in "${tables[@]}"; do
    need_data "tables/$name.csv.zst"
    hold_out "$name" < "$ADIT_DATA/tables/$name.csv.zst"
done
compare_formulas 'ten tables' "${tables[@]}"

tables=()
for file in concrete.csv airfoil_self_noise.dat Folds5x2_pp.csv winequality-red.csv; do
    need_data regression/$file
    tables+=("${file%.*}")
    hold_out "${file%.*}" < "$ADIT_DATA/regression/$file"
done
compare_formulas 'four others' "${tables[@]}"

# The rounds take turns, so that a busy spell on the machine slows both sides alike.
for noise in 0 1; do
    adit-synth regression --noise $noise > paper.adit
    for _ in $(seq 15); do
        seconds 1 'gria-fit paper.adit' >> shapes$noise
        seconds 1 'gria-fit --degree 1 paper.adit' >> line$noise
    done
    compare "the paper's experiment with noise of $noise, against --degree 1" \
        "$(median < shapes$noise)" "$(median < line$noise)"
done
