# shellcheck shell=bash
# adit-enrich on 100,000 biclusters of a GEO DataSet, against the 9,015 sets of the Gene Ontology.

need_peers scikit-learn # for its SciPy
need_data expression/GDS507.soft.zst
need_data annotation/human_go.gmt.zst
zstd -qdc "$ADIT_DATA/annotation/human_go.gmt.zst" > go.gmt
binarize -q "$ADIT_DATA/expression/GDS507.soft.zst" | bibit-gen -o all.adit
adit-filter 'row <= 100000' all.adit all.adit -o found.adit
agree "$(adit-info --count found.adit)" 100000
enrich='adit-enrich -q --sets go.gmt found.adit'
one=$(seconds 3 "$enrich -j 1")
two=$(seconds 3 "measured $enrich -j 2")

# Every 50th goes to both programs.
adit-filter 'row % 50 == 0' found.adit > sample.adit
adit-print --no-header --table probes sample.adit > probes.tsv
adit-print --format gmt sample.adit > sample.gmt
read -r peer peer_sum < <(OMP_NUM_THREADS=1 "$PEERS/bin/python" "$BENCH/enrich_peer.py" go.gmt probes.tsv sample.gmt)
agree "$(adit-enrich -q --sets go.gmt sample.adit | sum_of q_value)" "$peer_sum"

compare '2,000 biclusters against 9,015 gene sets, one thread, against SciPy' \
    "$(seconds 3 'adit-enrich -q -j 1 --sets go.gmt sample.adit')" "$peer"
compare "100,000 biclusters on two threads, in $(megabytes adit-enrich.peak) MB, against one" "$two" "$one"
rm all.adit found.adit
