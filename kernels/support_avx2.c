#include <immintrin.h>

#include "kernels/support.h"

enum { VECTOR_WORDS = 4 };

static inline __m256i load(const uint64_t *words)
{
    return _mm256_loadu_si256((const __m256i *)words);
}

/* Over the first `words`, which are whole vectors. The ones of each nibble come from a table. */
static inline uint32_t shared_in_vectors(const uint64_t *shifts, const uint64_t *a,
                                         const uint64_t *b, size_t words)
{
    const __m256i ones =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(15);
    __m256i sums = _mm256_setzero_si256();

    for (size_t w = 0; w < words; w += VECTOR_WORDS) {
        __m256i both = load(a + w) & load(b + w);
        __m256i bytes =
            _mm256_add_epi8(_mm256_shuffle_epi8(ones, both & nibble),
                            _mm256_shuffle_epi8(ones, _mm256_srli_epi16(both, 4) & nibble));
        sums += _mm256_sllv_epi64(_mm256_sad_epu8(bytes, _mm256_setzero_si256()), load(shifts + w));
    }
    return (uint32_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

ALWAYS_INLINE size_t recount(uint64_t *out, const uint64_t *extensions, size_t count,
                             struct weighted_bitsets sets, const uint64_t *cover, uint32_t least)
{
    size_t whole = sets.words - sets.words % VECTOR_WORDS;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t item = extension_item(extensions[i]);
        const uint64_t *bits = weighted_bitset(&sets, item);
        uint32_t support = shared_in_vectors(sets.shifts, cover, bits, whole) +
                           support_shared(&sets, cover, bits, whole);
        out[kept] = extension_of(item, support);
        kept += support >= least;
    }
    return kept;
}

/* Most of a sparse search has one word, and gets a loop of its own. */
size_t support_recount_avx2(uint64_t *out, const uint64_t *extensions, size_t count,
                            const struct weighted_bitsets *sets, const uint64_t *cover,
                            uint32_t least)
{
    if (sets->words == 1)
        return recount(out, extensions, count,
                       (struct weighted_bitsets){1, sets->shifts, sets->bits}, cover, least);
    return recount(out, extensions, count, *sets, cover, least);
}
