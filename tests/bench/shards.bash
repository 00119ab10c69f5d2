# shellcheck shell=bash
# What splitting BiBit costs: the ALL data to a top list, whole and in shards, one thread to a tool.

need_data expression/ALL_chiaretti.tsv.zst
binarize "$ADIT_DATA/expression/ALL_chiaretti.tsv.zst" > all.adit

# top_list FILE [OPTION]...: prints the CPU seconds, the largest tool's peak in MB, and all three's.
top_list() {
    local TIMEFORMAT='%U + %S' cpu

    cpu=$({ time measured bibit-gen -j 1 "${@:2}" all.adit | measured msr-score -j 1 --top 100 |
        measured topn -j 1 > "$1"; } 2>&1)
    echo "$(calculate "$cpu")" "$(sort -n {bibit-gen,msr-score,topn}.peak | tail -n 1 | megabytes)" \
        "$(megabytes {bibit-gen,msr-score,topn}.peak)"
}

# compare_share LABEL OURS WHOLE UNIT
compare_share() {
    awk -v label="$1" -v ours="$2" -v whole="$3" -v unit="$4" 'BEGIN {
        printf "| %s | %.3g %s | %.3g %s | %.2f of it |\n", label, ours, unit, whole, unit, ours / whole
    }'
}

read -r whole largest together < <(top_list whole.adit)
for shard in $(seq 8); do
    top_list "part$shard.adit" --shard "$shard/8"
done > costs
agree "$(adit-merge part?.adit | topn | adit-print | cksum)" "$(adit-print whole.adit | cksum)"
compare_share '8 shards against the whole run: CPU time' "$(awk '{ sum += $1 } END { print sum }' costs)" "$whole" s
compare_share "a shard's largest tool" "$(cut -d ' ' -f 2 costs | sort -n | tail -n 1)" "$largest" MB
compare_share "a shard's three tools" "$(cut -d ' ' -f 3 costs | sort -n | tail -n 1)" "$together" MB
for count in 32 128 512; do
    compare_share "one shard of $count: CPU time" "$(top_list one.adit --shard 1/$count | cut -d ' ' -f 1)" "$whole" s
done
TIMEFORMAT='%U + %S'
compare_share 'merging the 8 top lists: CPU time' "$(calculate "$({ time adit-merge -j 1 part?.adit > /dev/null; } 2>&1)")" "$whole" s
unset TIMEFORMAT
rm all.adit whole.adit one.adit part?.adit
