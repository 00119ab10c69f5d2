# shellcheck shell=bash
# vectorize | moga-cluster on ten corpora beside scikit-learn: F and time, with the true K and with none.

# shellcheck source=tests/bench/clusters.sh
source "$BENCH/clusters.sh"

rm -f totals
for name in agnews banking2k bbc stackoverflow thucnews classic k1b re0 tr31 tr41; do
    if [ -f "$ADIT_DATA/topics/$name.rclass" ]; then
        file=$name.mat
        cp -f "$ADIT_DATA/topics/$name.rclass" labels
    else
        file=$name.tsv
    fi
    need_data "topics/$file.zst"
    zstd -qdc "$ADIT_DATA/topics/$file.zst" > "$file"
    [[ $file == *.mat ]] || tail -n +2 "$file" | cut -f 1 > labels
    k=$(sort -u labels | wc -l)
    read -r theirs their_f < <(cluster_peer "${file#*.}" "$file" labels "$k" 3)
    read -r ours f < <(mean_f 3 "vectorize -q $file | moga-cluster -k $k" labels)
    read -r _ fast_f < <(mean_f 3 "vectorize -q $file | moga-cluster -k $k --fast" labels)
    read -r choosing chosen_f < <(mean_f 3 "vectorize -q $file | moga-cluster" labels)
    compare "$name: F $f, against $their_f by LSA; --fast: $fast_f" "$ours" "$theirs"
    compare "$name with no -k, against -k $k: F $chosen_f at K = $(chosen_k)" "$choosing" "$ours"
    echo "$f $their_f $fast_f $chosen_f" >> totals
    rm labels
done
awk '{ for (i = 1; i <= NF; i++) sum[i] += $i } END {
    printf "| mean F %.3f, against %.3f by LSA; --fast: %.3f; with no -k: %.3f | | | |\n",
        sum[1] / NR, sum[2] / NR, sum[3] / NR, sum[4] / NR
}' totals
