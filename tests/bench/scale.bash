# shellcheck shell=bash
# Every bicluster of the ALL data, through to a top list, with the peak memory of each tool.

need_data expression/ALL_chiaretti.tsv.zst
binarize "$ADIT_DATA/expression/ALL_chiaretti.tsv.zst" > all.adit

took=$(seconds 1 'measured bibit-gen --device cpu all.adit | tee every.adit |
    measured msr-score --device cpu --top 100 | measured topn')
agree "$(adit-info --count every.adit)" 79598940
printf '| all 79,598,940 of ALL to a top list | %.1f s, %s MB | | |\n' "$took" "$(megabytes ./*.peak)"

for share in 10 1; do
    adit-filter "row % $share == 0" every.adit | measured msr-score --device cpu | measured topn -n 100 > /dev/null
    printf '| memory of msr-score and topn, scoring 1 in %d of those | %s MB, %s MB | | |\n' \
        $share "$(megabytes msr-score.peak)" "$(megabytes topn.peak)"
done

rm ./*.peak
took=$(seconds 1 'measured bibit-gen --device cpu --memory 256M all.adit > bounded.adit')
cmp every.adit bounded.adit
printf '| all of them from bibit-gen --memory 256M | %.1f s, %s MB | | |\n' "$took" \
    "$(megabytes bibit-gen.peak)"
