# shellcheck shell=bash
# vectorize | moga-cluster beside scikit-learn: F, as a mean over seeds, and time.

# shellcheck source=tests/bench/clusters.sh
source "$BENCH/clusters.sh"

corpora=(reuters-ds1:3 reuters-ds2:4 reuters-ds3:6 20ng-4:4 reuters-r8:8 20ng:20)
for corpus in "${corpora[@]}"; do
    need_data "corpora/${corpus%:*}.tar.zst"
    zstd -qdc "$ADIT_DATA/corpora/${corpus%:*}.tar.zst" > "${corpus%:*}.tar"
done

for corpus in "${corpora[@]:0:5}"; do
    compare_clusters "${corpus%:*}" "${corpus#*:}" 3
done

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
