# shellcheck shell=bash
# vectorize | moga-cluster beside scikit-learn: F, as a mean over seeds, and time.

need_peers scikit-learn
corpora=(reuters-ds1:3 reuters-ds2:4 reuters-ds3:6 20ng-4:4 reuters-r8:8 20ng:20)
for corpus in "${corpora[@]}"; do
    need_data "corpora/${corpus%:*}.tar.zst"
    zstd -qdc "$ADIT_DATA/corpora/${corpus%:*}.tar.zst" > "${corpus%:*}.tar"
done

cluster_peer() {
    "$PEERS/bin/python" "$BENCH/clusters_peer.py" "$@"
}

# mean_f SEEDS COMMAND: prints the median seconds and the mean F.
mean_f() {
    rm -f timings scores
    for seed in $(seq "$1"); do
        seconds 1 "$2 -q --seed $seed -o clusters.adit" >> timings
        adit-eval -q clusters.adit | adit-print --no-header --columns f_measure >> scores
    done
    echo "$(median < timings) $(awk '{ sum += $1 } END { printf "%.3f", sum / NR }' scores)"
}

# compare_clusters NAME K SEEDS
compare_clusters() {
    local mine="vectorize -q $1.tar | moga-cluster -k $2" ours f theirs their_f own_f

    read -r theirs their_f < <(cluster_peer text "$1.tar" "$2" "$3")
    vectorize -q "$1.tar" > vectors.adit
    adit-print --format cluto vectors.adit > vectors.mat
    adit-print --no-header --columns label vectors.adit > labels
    read -r _ own_f < <(cluster_peer vectors vectors.mat labels "$2" "$3")
    read -r ours f < <(mean_f "$3" "$mine")
    compare "$1: F $f, against $their_f by LSA and $own_f by KMeans on our vectors" "$ours" "$theirs"
    read -r ours f < <(mean_f "$3" "$mine --fast")
    compare "$1, --fast: F $f" "$ours" "$theirs"
}

for corpus in "${corpora[@]:0:5}"; do
    compare_clusters "${corpus%:*}" "${corpus#*:}" 5
done
compare_clusters 20ng 20 3

# Topics drawn afresh: SOURCE:K:MOST.
number=0
for draw in 20ng:{3:200,5:400,7:300,10:200,12:500} reuters-r8:{3:500,4:150,6:300}; do
    IFS=: read -r name k most <<< "$draw"
    number=$((number + 1))
    cluster_peer draw "$name.tar" "$k" "$most" $number "$k-of-$name.tar"
    compare_clusters "$k-of-$name" "$k" 3
done

for corpus in "${corpora[@]:0:3}"; do
    vectorize -q --k1 1.2 "${corpus%:*}.tar" > vectors.adit
    for algorithm in 'ga --objective ch' 'ga --objective db' nsga2 spea2; do
        read -r ours f < <(mean_f 5 "moga-cluster vectors.adit -k ${corpus#*:} --paper --algorithm $algorithm")
        printf '| %s, --paper --algorithm %s: F %s | %.2f s | | |\n' "${corpus%:*}" "$algorithm" "$f" "$ours"
    done
done

for documents in 20000 200000; do
    rm -f ./*.peak
    adit-synth corpus --documents $documents -n 20 --length 200 --words 50000 > corpus.adit
    read -r ours f < <(mean_f 1 'measured vectorize corpus.adit | measured moga-cluster -k 20')
    printf '| %d generated documents: F %s | %.1f s, %s MB | | |\n' $documents "$f" "$ours" "$(megabytes ./*.peak)"
done
rm corpus.adit
