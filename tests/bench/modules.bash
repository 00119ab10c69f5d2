# shellcheck shell=bash
# bibit-grow beside ISA, on one thread each: the first ten modules of real and planted matrices.

need_peers r-isa2
rscript=$PEERS/bin/Rscript
need_peers numpy
planted=("$PEERS/bin/python" "$BENCH/modules_planted.py")

# search FILE: leaves each side's modules in ours.txt and isa.txt, and adds to its .seconds.
search() {
    seconds 3 "bibit-grow -q -j 1 $1 -o ours.adit" >> ours.seconds
    adit-filter 'id <= 10' ours.adit | adit-print --format gmsr > ours.txt
    adit-print --no-header --table matrix --columns values ours.adit > values.csv
    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 \
        "$rscript" "$BENCH/modules_peer.R" values.csv isa.txt >> isa.seconds
}

total() {
    awk '{ sum += $1 } END { print sum }' "$1"
}

for name in gasch_yeast su-2001 armstrong-2002-v2 bhattacharjee-2001; do
    need_data "expression/$name.tsv.zst"
    zstd -qdc "$ADIT_DATA/expression/$name.tsv.zst" > real.tsv
    search real.tsv
    [ $name = gasch_yeast ] ||
        echo "| $name, match with the subtypes | $("${planted[@]}" subtypes ours.txt real.tsv) |" \
            "$("${planted[@]}" subtypes isa.txt real.tsv) | |"
done
compare 'modules of those four matrices, against ISA' "$(total ours.seconds)" "$(total isa.seconds)"

for kind in raised mixed overlapping profile noise; do
    "${planted[@]}" write $kind > planted.csv
    search planted.csv
    if [ $kind = noise ]; then
        echo "| modules in noise | $(wc -l < ours.txt) | $(wc -l < isa.txt) | |"
    else
        echo "| recovery of $kind modules | $("${planted[@]}" recovery ours.txt) | $("${planted[@]}" recovery isa.txt) | |"
    fi
done

need_data expression/ALL_chiaretti.tsv.zst
zstd -qdc "$ADIT_DATA/expression/ALL_chiaretti.tsv.zst" > leukaemias.tsv
adit-synth matrix --rows 20000 --cols 400 --count 20 --noise 1 -o large.adit
for file in leukaemias.tsv large.adit; do
    rm -f one two
    for _ in 1 2 3; do
        seconds 1 "bibit-grow -j 1 $file > one.adit" >> one
        seconds 1 "bibit-grow -j 2 $file > two.adit" >> two
    done
    agree "$(cksum < one.adit)" "$(cksum < two.adit)"
    compare "modules of $file, two threads against one" "$(median < two)" "$(median < one)"
done
rm one two
