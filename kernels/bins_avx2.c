#include <immintrin.h>

#include "kernels/bins.h"

enum { LANES = 32 };

ALWAYS_INLINE __m256i load(const uint8_t *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

/* `passes` is all ones for the rows that do. */
ALWAYS_INLINE void move_rows(uint8_t *leaves, __m256i passes, __m256i leaf, __m256i new_leaf)
{
    __m256i before = load(leaves);
    __m256i moves = _mm256_andnot_si256(passes, _mm256_cmpeq_epi8(before, leaf));

    _mm256_storeu_si256((__m256i *)leaves, _mm256_blendv_epi8(before, new_leaf, moves));
}

/* Bits 3 to 6 of a bin choose a byte in each half of the set, bit 7 the half, and the rest a bit.
 */
ALWAYS_INLINE __m256i are_members(__m256i bins, __m256i low_half, __m256i high_half)
{
    __m256i place = _mm256_srli_epi16(bins, 3) & _mm256_set1_epi8(15);
    __m256i byte = _mm256_blendv_epi8(_mm256_shuffle_epi8(low_half, place),
                                      _mm256_shuffle_epi8(high_half, place), bins);
    __m256i bit = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)0x8040201008040201),
                                      bins & _mm256_set1_epi8(7));

    return _mm256_cmpeq_epi8(byte & bit, bit);
}

void leaves_split_avx2(uint8_t *leaves, const uint8_t *bins, size_t count,
                       const struct leaf_split *split)
{
    __m256i leaf = _mm256_set1_epi8((char)split->leaf);
    __m256i new_leaf = _mm256_set1_epi8((char)split->new_leaf);
    size_t whole = count - count % LANES;

    if (split->is_range) {
        __m256i first = _mm256_set1_epi8((char)split->first);
        __m256i span = _mm256_set1_epi8((char)split->span);
#pragma GCC unroll 4
        for (size_t i = 0; i < whole; i += LANES) {
            __m256i offset = _mm256_sub_epi8(load(bins + i), first);
            move_rows(leaves + i, _mm256_cmpeq_epi8(_mm256_min_epu8(offset, span), offset), leaf,
                      new_leaf);
        }
    } else {
        const __m128i *halves = (const __m128i *)split->passing->words;
        __m256i low_half = _mm256_broadcastsi128_si256(_mm_loadu_si128(halves));
        __m256i high_half = _mm256_broadcastsi128_si256(_mm_loadu_si128(halves + 1));
        for (size_t i = 0; i < whole; i += LANES)
            move_rows(leaves + i, are_members(load(bins + i), low_half, high_half), leaf, new_leaf);
    }
    if (whole < count)
        leaves_split_portable(leaves + whole, bins + whole, count - whole, split);
}
