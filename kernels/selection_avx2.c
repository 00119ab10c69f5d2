#include <immintrin.h>

#include "kernels/selection.h"
#include "lib/base/memory.h"

/* A byte gains at most 8 from each stripe. */
enum { STRIPES_PER_SUM = 255 / 8 };

ALWAYS_INLINE __m256i load_stripe(const uint64_t *bitset, size_t stripe)
{
    return _mm256_load_si256((const __m256i *)bitset + stripe);
}

/* The ones in each byte, given its two halves in the low bits of `low` and `high`. */
ALWAYS_INLINE __m256i ones_of_halves(__m256i low, __m256i high)
{
    const __m256i ones = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1, 1,
                                          2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);

    return _mm256_add_epi8(_mm256_shuffle_epi8(ones, low), _mm256_shuffle_epi8(ones, high));
}

ALWAYS_INLINE __m256i low_halves(__m256i bytes)
{
    return _mm256_and_si256(bytes, _mm256_set1_epi8(15));
}

ALWAYS_INLINE __m256i sum_bytes(__m256i bytes)
{
    return _mm256_sad_epu8(bytes, _mm256_setzero_si256());
}

/* Adds up the four 64-bit lanes of each of four vectors, as 32-bit sums. */
ALWAYS_INLINE __m128i sum_lanes(const __m256i sums[4])
{
    __m256i first = _mm256_or_si256(sums[0], _mm256_slli_epi64(sums[1], 32));
    __m256i second = _mm256_or_si256(sums[2], _mm256_slli_epi64(sums[3], 32));
    __m256i halves = _mm256_add_epi32(_mm256_unpacklo_epi64(first, second),
                                      _mm256_unpackhi_epi64(first, second));

    return _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
}

void stripes_and_avx2(struct selection *to, const struct selection *from, const uint64_t *bitset)
{
    const uint32_t *stripes = from->stripes;
    const uint64_t *bits = from->bits;
    __m256i *kept = (__m256i *)to->bits;
    uint32_t *kept_stripes = to->stripes;
    __m256i sums[4] = {0};
    size_t used = 0;

    for (size_t s = 0, end = from->used; s < end; s++) {
        uint32_t stripe = stripes[s];
        __m256i both = _mm256_and_si256(load_stripe(bits, stripe), load_stripe(bitset, stripe));
        __m256i ones = ones_of_halves(low_halves(both), low_halves(_mm256_srli_epi16(both, 4)));
        sums[0] = _mm256_add_epi64(sums[0], sum_bytes(ones));
        kept[stripe] = both;
        kept_stripes[used] = stripe;
        used += !_mm256_testz_si256(both, both);
    }
    to->used = used;
    to->count = (uint32_t)_mm_cvtsi128_si32(sum_lanes(sums));
}

/* The selection's stripe is cut into half bytes once, so masking by it also cuts the others. */
void stripes_count_avx2(const struct selection *selection,
                        const uint64_t *const bitsets[COLUMNS_AT_ONCE],
                        uint32_t counts[COLUMNS_AT_ONCE])
{
    __m256i sums[COLUMNS_AT_ONCE] = {0};

    for (size_t s = 0; s < selection->used;) {
        __m256i bytes[COLUMNS_AT_ONCE] = {0};
        for (size_t end = MIN(s + STRIPES_PER_SUM, selection->used); s < end; s++) {
            size_t stripe = selection->stripes[s];
            __m256i selected = load_stripe(selection->bits, stripe);
            __m256i low = low_halves(selected);
            __m256i high = low_halves(_mm256_srli_epi16(selected, 4));
            for (size_t c = 0; c < COLUMNS_AT_ONCE; c++) {
                __m256i held = load_stripe(bitsets[c], stripe);
                __m256i ones = ones_of_halves(_mm256_and_si256(held, low),
                                              _mm256_and_si256(_mm256_srli_epi16(held, 4), high));
                bytes[c] = _mm256_add_epi8(bytes[c], ones);
            }
        }
        for (size_t c = 0; c < COLUMNS_AT_ONCE; c++)
            sums[c] = _mm256_add_epi64(sums[c], sum_bytes(bytes[c]));
    }
    _mm_storeu_si128((__m128i *)counts, sum_lanes(sums));
}
