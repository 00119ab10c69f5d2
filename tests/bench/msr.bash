# shellcheck shell=bash
# msr-score on the gMSR paper's largest synthetic job: a million biclusters of 30 x 30.

need_peers numpy
adit-synth biclusters --rows 54675 --cols 65 -n 1000000 --height 30 --width 30 > million.adit
adit-print --no-header --table matrix --columns values million.adit > matrix.csv
adit-print --format gmsr million.adit | tr ';' , > members.csv
score='msr-score --device cpu million.adit'
sum=$($score | sum_of msr)

# The rounds take turns, so that a busy spell on the machine slows all sides alike.
for _ in 1 2 3 4 5; do
    seconds 1 "$score -j 1" >> one
    seconds 1 "$score -j 2" >> two
    seconds 1 "$score -j 2 --top 100" >> top
    seconds 1 "$score -j 1 --normalize" >> normalized
    OMP_NUM_THREADS=1 "$ADIT_BUILD/tests/bench/msr_plain" million.adit >> plain
done
read -r plain plain_sum < <(median < plain)
read -r numpy numpy_sum < <(env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 \
    "$PEERS/bin/python" "$BENCH/msr_numpy.py" matrix.csv members.csv 30)
agree "$sum" "$plain_sum"
agree "$sum" "$numpy_sum"

compare 'MSR of 1M 30 x 30, one thread, against batched numpy' "$(median < one)" "$numpy"
compare 'the same, against a two-pass C loop' "$(median < one)" "$plain"
compare 'with --normalize, against that loop' "$(median < normalized)" "$plain"
compare 'two threads, against one' "$(median < two)" "$(median < one)"
compare 'two threads and --top 100, against two threads' "$(median < top)" "$(median < two)"
rm million.adit members.csv
