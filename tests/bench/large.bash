# shellcheck shell=bash
# Biclusters of the size that the gMSR paper takes from GTEx: 1712 x 1726, from 8555 x 5177.

adit-synth biclusters --rows 8555 --cols 5177 -n 8000 --height 1712 --width 1726 > large.adit
score='msr-score --device cpu -j 1 large.adit'
sum=$($score | sum_of msr)

# gathering [HOW]: the seconds that msr_plain takes.
gathering() {
    OMP_NUM_THREADS=1 "$ADIT_BUILD/tests/bench/msr_plain" large.adit "$@" > result
    agree "$sum" "$(cut -d ' ' -f 2 result)"
    cut -d ' ' -f 1 result
}

ours=$(seconds 1 "$score")
theirs=$(gathering each)
compare 'MSR of 8,000 1712 x 1726, one thread, against our own kernel gathering each' "$ours" "$theirs"
theirs=$(gathering)
compare 'the same, against the two-pass C loop gathering each' "$ours" "$theirs"
ours=$(seconds 1 "$score --normalize")
theirs=$(gathering doubles)
compare 'with --normalize, against our own kernel gathering doubles' "$ours" "$theirs"
rm large.adit
