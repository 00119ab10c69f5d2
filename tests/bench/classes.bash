# shellcheck shell=bash
# The models of classes beside C5.0 and LightGBM: means over eight public tables and five folds.

# shellcheck source=tests/bench/classes-common
source "$BENCH/classes-common"
need_peers r-c50

cases=()
for name in bank lending german hpc mammography mlc_churn telco titanic; do
    need_data "tables/$name.csv.zst"
    for fold in 0 1 2 3 4; do
        cases+=("$name$fold")
        zstd -qdc "$ADIT_DATA/tables/$name.csv.zst" | awk -v stem="$name$fold" -v fold=$fold '
            NR == 1 || (NR - 2) % 5 != fold { print > (stem ".train") }
            NR == 1 || (NR - 2) % 5 == fold { print > (stem ".test") }'
    done
done
for model in c45 small rules boost; do
    for stem in "${cases[@]}"; do
        c45-train -q --model $model "$stem.train" -o model.adit
        scores model.adit "$stem.test"
    done > $model.scores
done
"$PEERS/bin/Rscript" "$BENCH/classes_peer.R" "${cases[@]}"
"${lightgbm[@]}" all "${cases[@]}" > lightgbm.scores

# mean_of NAME COLUMN FORMAT
mean_of() {
    awk -v column="$2" -v format="$3" '{ sum += $column } END { printf format, sum / NR }' "$1.scores"
}

for pair in "c45 c50-tree C5.0's tree" "small c50-tree C5.0's tree" "rules c50-rules C5.0's rules" \
    'boost lightgbm LightGBM'; do
    read -r model peer label <<< "$pair"
    for measure in '1 %.3f AUC' '2 %.3f log loss' '3 %.0f leaves or rules'; do
        read -r column format what <<< "$measure"
        echo "| $model, $what, against $label | $(mean_of "$model" "$column" "$format") |" \
            "$(mean_of "$peer" "$column" "$format") | |"
    done
done
