# shellcheck shell=bash
# Biclusters of the size that the gMSR paper takes from GTEx: 1712 x 1726, from 8555 x 5177.

adit-synth biclusters --rows 8555 --cols 5177 -n 3000 --height 1712 --width 1726 > large.adit
score='msr-score --device cpu -j 1 large.adit'
sum=$($score | sum_of_scores)
ours=$(seconds 3 "$score")

read -r each each_sum < <(OMP_NUM_THREADS=1 "$ADIT_BUILD/tests/bench/msr_plain" large.adit each)
agree "$sum" "$each_sum"
compare 'MSR of 3,000 1712 x 1726, one thread, against our kernel gathering each one' "$ours" "$each" 2
read -r plain plain_sum < <(OMP_NUM_THREADS=1 "$ADIT_BUILD/tests/bench/msr_plain" large.adit)
agree "$sum" "$plain_sum"
compare 'the same, against the two-pass C loop' "$ours" "$plain"
rm large.adit
