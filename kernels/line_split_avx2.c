/* Takes 64 bytes at a time, as masks with a bit for each byte. */
#include <immintrin.h>
#include <string.h>

#include "kernels/line_split.h"
#include "lib/base/bits.h"

/* Spans are written so many at a time, needed or not, which spares a branch for each. */
enum { SPANS_AT_ONCE = 6 };

struct chunk {
    __m256i low, high;
};

ALWAYS_INLINE uint64_t top_bits(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

ALWAYS_INLINE uint64_t mask_equal(struct chunk chunk, char c)
{
    __m256i each = _mm256_set1_epi8(c);

    return top_bits(_mm256_cmpeq_epi8(chunk.low, each), _mm256_cmpeq_epi8(chunk.high, each));
}

ALWAYS_INLINE uint64_t mask_above(struct chunk chunk, char c)
{
    __m256i each = _mm256_set1_epi8(c);

    return top_bits(_mm256_cmpgt_epi8(chunk.low, each), _mm256_cmpgt_epi8(chunk.high, each));
}

/* Bit i is the parity of the bits up to i. */
ALWAYS_INLINE uint64_t running_parity(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Each cell runs from `start`, or from the end of the one before, to its bit of `ends`. */
ALWAYS_INLINE void write_spans(struct span *spans, uint32_t start, uint32_t at, uint64_t ends)
{
    do {
        for (int i = 0; i < SPANS_AT_ONCE; i++, ends = _blsr_u64(ends)) {
            uint32_t end = at + (uint32_t)_tzcnt_u64(ends);
            uint64_t span = start | (uint64_t)(end - start) << 32;
            memcpy(spans++, &span, sizeof span);
            start = end + 1;
        }
    } while (ends);
}

struct line_summary line_split_avx2(const char *text, uint32_t start, char separator,
                                    struct span *spans, size_t most)
{
    uint32_t cells = 0;
    uint32_t quote_count = 0;
    uint64_t foreign = 0;
    uint64_t edges = 0;
    uint64_t after_end = 1; /* these two say what the last byte of the chunk before was */
    uint64_t after_low = 0;

    for (uint32_t at = start;; at += 64) {
        struct chunk chunk = {_mm256_loadu_si256((const __m256i *)(text + at)),
                              _mm256_loadu_si256((const __m256i *)(text + at + 32))};
        uint64_t breaks = mask_equal(chunk, '\n') | mask_equal(chunk, '\r');
        uint64_t in_line = _blsmsk_u64(breaks);
        uint64_t quotes = mask_equal(chunk, '"') & in_line;
        uint64_t ends = mask_equal(chunk, separator);
        if (quotes | (quote_count & 1)) {
            ends &= ~(running_parity(quotes) ^ -(uint64_t)(quote_count & 1));
            quote_count += word_ones(quotes);
        }
        ends = (ends | breaks) & in_line;

        uint64_t low = ~mask_above(chunk, '\'') & ~ends & in_line;
        edges |= (low & (ends << 1 | after_end)) | (ends & (low << 1 | after_low));
        after_end = ends >> 63;
        after_low = low >> 63;
        foreign |= top_bits(chunk.low, chunk.high) & in_line;

        write_spans(spans + cells, start, at, ends);
        cells += word_ones(ends);
        start = ends ? at + word_width(ends) : start;
        if (breaks || cells > most)
            return (struct line_summary){cells, at + (uint32_t)_tzcnt_u64(breaks), quote_count,
                                         !foreign, !edges};
    }
}
