#include <immintrin.h>

#include "kernels/order.h"

enum { LANES = 16, ALL_LANES = (1 << LANES) - 1 };

static __mmask16 first_lanes(size_t count)
{
    return (__mmask16)(count < LANES ? (1U << count) - 1 : ALL_LANES);
}

/* A step in a lane that a part skips is carried, by an addition, to the next lane that it keeps. */
void order_divide_avx512(uint32_t *parts[2], const uint32_t *order, size_t count,
                         struct order_targets targets)
{
    __m512i one = _mm512_set1_epi32(1);
    __m512i first_shared = _mm512_set1_epi32((int32_t)targets.shared);
    uint32_t *next[2] = {parts[0], parts[1]};
    unsigned carries[2] = {1, 1};

    for (size_t i = 0; i < count; i += LANES) {
        __mmask16 lanes = first_lanes(count - i);
        __m512i entries = _mm512_maskz_loadu_epi32(lanes, order + i);
        __m512i own = _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes,
                                                  _mm512_srli_epi32(entries, 1), targets.at, 4);
        unsigned steps = _mm512_test_epi32_mask(entries, one);
        __mmask16 second = _mm512_test_epi32_mask(own, one);
        __mmask16 shared = _mm512_cmpge_epu32_mask(own, first_shared);
        __mmask16 kept[2] = {(__mmask16)(lanes & ~second), (__mmask16)((second | shared) & lanes)};
        own = _mm512_andnot_si512(one, own);
        for (size_t b = 0; b < 2; b++) {
            unsigned skipped = kept[b] ^ ALL_LANES;
            unsigned sum = skipped + (steps & skipped) + carries[b];
            size_t taken = (size_t)__builtin_popcount(kept[b]);
            __m512i moved = _mm512_mask_sub_epi32(own, shared, own,
                                                  _mm512_set1_epi32((int32_t)targets.gaps[b]));
            moved = _mm512_mask_or_epi32(moved, (__mmask16)(sum | steps), moved, one);
            _mm512_mask_storeu_epi32(next[b], first_lanes(taken),
                                     _mm512_maskz_compress_epi32(kept[b], moved));
            next[b] += taken;
            carries[b] = sum >> LANES;
        }
    }
    parts[0] = next[0];
    parts[1] = next[1];
}
