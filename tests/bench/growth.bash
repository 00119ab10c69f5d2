# shellcheck shell=bash
# Each tool's time and peak memory on a usual input, and on one ten times as large.

# grow INPUT TOOL [ARGUMENT]...: INPUT is the last argument, with 1 and then 10 for its %.
grow() {
    local input=$1 times=() peaks=()

    shift
    for scale in 1 10; do
        times+=("$(seconds $((scale == 1 ? 3 : 1)) "measured ${*@Q} -q ${input/\%/$scale}")")
        peaks+=("$(megabytes "$1.peak")")
    done
    printf '| %s %s | %.2f s, %s MB | at ten times: %.2f s, %s MB | %.1fx |\n' "$*" "${input%.%}" \
        "${times[0]}" "${peaks[0]}" "${times[1]}" "${peaks[1]}" "$(calculate "${times[1]} / ${times[0]}")"
}

for scale in 1 10; do
    records=$((scale * 1000000))
    adit-synth regression --rows $records --cols 5 -n 3 --noise 1 | tee table.$scale |
        adit-print --format csv > csv.$scale
    adit-synth biclusters -n $records --height 10 --width 10 > biclusters.$scale
    adit-synth poker --rows $records > hands.$scale
    adit-synth baskets --baskets $records | tee baskets.$scale | adit-print --no-header --columns items > lists.$scale
    adit-synth corpus --documents $((scale * 10000)) | tee corpus.$scale | vectorize -q > vectors.$scale
    adit-synth matrix --rows $((scale * 100000)) > matrix.$scale
    adit-synth matrix --rows $((scale * 10000)) > genes.$scale
    adit-synth matrix --rows $((scale * 1000)) | binarize | tee bits.$scale | bibit-gen --shard 1/1 > shard.$scale
done
awk 'BEGIN {
    for (set = 0; set < 200; set++) {
        printf "set%d\tna", set
        for (g = 1; g <= 20; g++) printf "\tg%d", (5 * set + g) % 1000 + 1
        print ""
    }
}' > sets.gmt
gria-fit table.1 > formula.adit
for scale in 1 10; do adit-predict formula.adit table.$scale > predictions.$scale; done

grow csv.% adit-import
grow table.% adit-print
grow table.% adit-info
grow table.% adit-filter 'y > 0'
grow table.% topn --by y
grow table.% adit-predict formula.adit
grow predictions.% adit-eval
grow predictions.% adit-plot
grow biclusters.% msr-score --device cpu
grow biclusters.% adit-enrich --sets sets.gmt
grow shard.% adit-merge
grow table.% gria-fit
grow matrix.% binarize
grow bits.% bibit-gen --device cpu
grow genes.% bibit-grow --device cpu
grow lists.% itemize
grow baskets.% adit-itemsets
grow baskets.% arm-bso --device cpu
grow corpus.% vectorize
grow vectors.% moga-cluster -k 5 --device cpu
grow hands.% c45-train
grow hands.% c45-train --model small
grow --rows=%000000 adit-synth regression --cols 5 -n 3
rm ./*.1 ./*.10 formula.adit sets.gmt
