# shellcheck shell=bash
# How far each hot kernel, in its AVX2 form, is from what the core can do at most.

if [[ $(topn --version) == *avx* ]]; then
    ADIT_SIMD=avx2 OMP_NUM_THREADS=1 "$ADIT_BUILD/tests/bench/floors_avx2"
fi
