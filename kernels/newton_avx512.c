#include <immintrin.h>

#include "kernels/newton.h"
#include "lib/base/memory.h"

enum { LANES = 16, WORDS = LANES / 2 };

/* The running sums of eight words, after `*before`, which becomes the last of them in every lane.
 */
ALWAYS_INLINE __m512i accumulate(__m512i words, __m512i *before)
{
    __m512i zero = _mm512_setzero_si512();

    words = _mm512_add_epi64(words, _mm512_alignr_epi64(words, zero, WORDS - 1));
    words = _mm512_add_epi64(words, _mm512_alignr_epi64(words, zero, WORDS - 2));
    words = _mm512_add_epi64(words, _mm512_alignr_epi64(words, zero, WORDS - 4));
    __m512i sums = _mm512_add_epi64(words, *before);
    *before =
        _mm512_add_epi64(*before, _mm512_permutexvar_epi64(_mm512_set1_epi64(WORDS - 1), words));
    return sums;
}

ALWAYS_INLINE __m512 side_score(__m512i gradients, __m512 curvatures, __m512 l2)
{
    __m512 g = _mm512_cvtepi32_ps(gradients);

    return g * g / (curvatures + l2);
}

float cuts_score_avx512(float *scores, const uint64_t *bins, size_t count, uint64_t left,
                        uint64_t total, struct cut_limits limits)
{
    __m512i lows = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    __m512i highs = _mm512_add_epi32(lows, _mm512_set1_epi32(1));
    __m512i before = _mm512_set1_epi64((int64_t)left);
    __m512i g_total = _mm512_set1_epi32((int32_t)(total >> 32));
    __m512i h_total = _mm512_set1_epi32((int32_t)total);
    __m512 l2 = _mm512_set1_ps(limits.l2);
    __m512 least = _mm512_set1_ps(limits.least_curvature);
    __m512 best = _mm512_setzero_ps();

    for (size_t i = 0; i < count; i += LANES) {
        __mmask16 wanted = (__mmask16)_bzhi_u32(UINT16_MAX, (unsigned)MIN(count - i, LANES));
        __m512i first = accumulate(_mm512_maskz_loadu_epi64((__mmask8)wanted, bins + i), &before);
        __m512i second = accumulate(
            _mm512_maskz_loadu_epi64((__mmask8)(wanted >> WORDS), bins + i + WORDS), &before);
        __m512i g = _mm512_permutex2var_epi32(first, highs, second);
        __m512i h = _mm512_permutex2var_epi32(first, lows, second);
        __m512 h_left = _mm512_cvtepi32_ps(h);
        __m512 h_right = _mm512_cvtepi32_ps(_mm512_sub_epi32(h_total, h));
        __mmask16 heavy =
            _mm512_mask_cmp_ps_mask(wanted, _mm512_min_ps(h_left, h_right), least, _CMP_GE_OQ);
        __m512 score = _mm512_maskz_add_ps(heavy, side_score(g, h_left, l2),
                                           side_score(_mm512_sub_epi32(g_total, g), h_right, l2));
        _mm512_mask_storeu_ps(scores + i, wanted, score);
        best = _mm512_max_ps(best, score);
    }
    return _mm512_reduce_max_ps(best);
}
