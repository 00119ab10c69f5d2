# shellcheck shell=bash
# adit-import beside scipy.io.mmread and anndata.read_h5ad, on counts of 30,000 genes; and its memory.

need_peers anndata scipy

# compare_reading LABEL FILE THREADS
compare_reading() {
    local theirs sum

    read -r theirs sum < <(for _ in 1 2 3; do
        OMP_NUM_THREADS=$3 "$PEERS/bin/python" "$BENCH/matrices_peer.py" read "$2"
    done | median)
    [ "$3" -gt 1 ] || agree "$sum" "$(adit-print --no-header --index --columns values "$2" |
        tr , '\n' | cut -d : -f 2 | awk '{ sum += $1 } END { printf "%.8g", sum }')"
    compare "$1, $(($(wc -c < "$2") / 1000000)) MB, -j $3" "$(seconds 5 "adit-import -j $3 $2")" "$theirs"
    compare 'the same, read and not written' "$(seconds 5 "adit-info --count -j $3 $2")" "$theirs"
}

# hundred_million VALUE: 2,000 entries in each of 50,000 cells, from one pattern for 100 cells.
hundred_million() {
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '30000 50000 100000000'
    awk -v value="$1" 'BEGIN {
        for (cell = 0; cell < 100; cell++)
            for (gene = 0; gene < 30000; gene += 15)
                printf "%d ABC%02d %s\n", gene + 1 + int(15 * rand()), cell, value
    }' > pattern
    sed 's/ABC00/50000/; s/ABC//' pattern
    for hundreds in {001..499}; do
        tr ABC "$hundreds" < pattern
    done
}

"$PEERS/bin/python" "$BENCH/matrices_peer.py" make 10000
for threads in 1 "$(nproc)"; do
    compare_reading 'Matrix Market counts, against scipy' counts.mtx "$threads"
    compare_reading 'Matrix Market reals, against scipy' reals.mtx "$threads"
    compare_reading '.h5ad, against anndata' plain.h5ad "$threads"
    compare_reading '.h5ad with gzip, against anndata' gzip.h5ad "$threads"
done
rm counts.mtx reals.mtx plain.h5ad gzip.h5ad

for value in 3 0.1; do
    hundred_million $value | measured adit-import > /dev/null
    echo "| memory for 100 million entries of $value | $(megabytes adit-import.peak) MB | | |"
done
