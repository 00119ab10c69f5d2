#include <immintrin.h>

#define FORM(name) name##_avx2
#include "kernels/newton_loops.h"

ALWAYS_INLINE uint64_t flags_to_bits(const int32_t *flags)
{
    return (uint64_t)_mm256_movemask_ps(_mm256_loadu_ps((const float *)flags));
}

/* The running sums of eight, after `*before`, which becomes the last of them in every lane. */
ALWAYS_INLINE __m256i accumulate(__m256i values, __m256i *before)
{
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 4));
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 8));
    __m256i ends = _mm256_shuffle_epi32(values, 0xff);
    __m256i crossed = _mm256_permute2x128_si256(ends, ends, 0x01);
    __m256i sums = _mm256_add_epi32(
        _mm256_add_epi32(values, _mm256_blend_epi32(crossed, _mm256_setzero_si256(), 0x0f)),
        *before);

    *before = _mm256_add_epi32(*before, _mm256_add_epi32(ends, crossed));
    return sums;
}

ALWAYS_INLINE __m256 load_halves(const uint64_t *low, const uint64_t *high)
{
    return _mm256_loadu2_m128((const float *)high, (const float *)low);
}

ALWAYS_INLINE __m256 side_score(__m256i gradients, __m256 curvatures, __m256 l2)
{
    __m256 g = _mm256_cvtepi32_ps(gradients);

    return g * g / (curvatures + l2);
}

float cuts_score_avx2(float *scores, const uint64_t *bins, size_t count, uint64_t left,
                      uint64_t total, struct cut_limits limits)
{
    __m256i g_before = _mm256_set1_epi32((int32_t)(left >> 32));
    __m256i h_before = _mm256_set1_epi32((int32_t)left);
    __m256i g_total = _mm256_set1_epi32((int32_t)(total >> 32));
    __m256i h_total = _mm256_set1_epi32((int32_t)total);
    __m256 l2 = _mm256_set1_ps(limits.l2);
    __m256 least = _mm256_set1_ps(limits.least_curvature);
    __m256 best = _mm256_setzero_ps();

    for (size_t i = 0; i < count; i += NEWTON_LANES) {
        __m256 first = load_halves(bins + i, bins + i + 4);
        __m256 second = load_halves(bins + i + 2, bins + i + 6);
        __m256i g = accumulate((__m256i)_mm256_shuffle_ps(first, second, 0xdd), &g_before);
        __m256i h = accumulate((__m256i)_mm256_shuffle_ps(first, second, 0x88), &h_before);
        __m256 h_left = _mm256_cvtepi32_ps(h);
        __m256 h_right = _mm256_cvtepi32_ps(_mm256_sub_epi32(h_total, h));
        __m256 score =
            side_score(g, h_left, l2) + side_score(_mm256_sub_epi32(g_total, g), h_right, l2);
        __m256i wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)(count - i)),
                                            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        __m256 heavy = _mm256_cmp_ps(_mm256_min_ps(h_left, h_right), least, _CMP_GE_OQ);
        score = _mm256_and_ps(score, _mm256_and_ps(heavy, (__m256)wanted));
        _mm256_storeu_ps(scores + i, score);
        best = _mm256_max_ps(best, score);
    }
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(best), _mm256_extractf128_ps(best, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return MAX(two[0], two[1]);
}
