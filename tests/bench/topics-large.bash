# shellcheck shell=bash
# vectorize | moga-cluster on 20 Newsgroups beside scikit-learn, and on ever more generated documents.

# shellcheck source=tests/bench/clusters.sh
source "$BENCH/clusters.sh"

need_data corpora/20ng.tar.zst
zstd -qdc "$ADIT_DATA/corpora/20ng.tar.zst" > 20ng.tar
compare_clusters 20ng 20 3

for documents in 20000 200000; do
    rm -f ./*.peak
    adit-synth corpus --documents $documents -n 20 --length 200 --words 50000 > corpus.adit
    read -r ours f < <(mean_f 1 'measured vectorize corpus.adit | measured moga-cluster')
    printf '| %d generated documents: F %s at K = %s | %.1f s, %s MB | | |\n' $documents "$f" "$(chosen_k)" \
        "$ours" "$(megabytes ./*.peak)"
done
rm corpus.adit
