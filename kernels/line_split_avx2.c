/* Takes 64 bytes at a time, as masks with a bit for each byte. */
#include <immintrin.h>
#include <string.h>

#include "kernels/line_split.h"
#include "lib/base/bits.h"

/* Spans are written so many at a time, needed or not, which spares a branch for each. */
enum { SPANS_AT_ONCE = 6 };

enum { PREFETCH_VECTORS = 64 };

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
            uint32_t length = end - start;
            spans->start = start;
            memcpy((char *)spans++ + sizeof start, &length, sizeof length); /* with no notes */
            start = end + 1;
        }
    } while (ends);
}

/* What a chunk has, by the fields of a split_line. */
struct masks {
    uint64_t breaks, ends, quotes, foreign, edges;
};

/* Moves on by so many bytes, and counts those of them that are `within`. */
ALWAYS_INLINE struct split_line advance(struct split_line line, uint32_t bytes, struct masks masks,
                                        uint64_t within)
{
    return (struct split_line){line.end + bytes, line.cells + word_ones(masks.ends & within),
                               line.quotes + word_ones(masks.quotes & within),
                               line.foreign + word_ones(masks.foreign & within),
                               line.edges + word_ones(masks.edges & within)};
}

/* One is written even if there is none. `before` has the counts up to the chunk, and its place. */
ALWAYS_INLINE void write_lines(struct split_line *lines, struct split_line before,
                               struct masks masks)
{
    uint64_t breaks = masks.breaks;

    do
        *lines++ = advance(before, (uint32_t)_tzcnt_u64(breaks), masks, _blsmsk_u64(breaks));
    while ((breaks = _blsr_u64(breaks)));
}

/* The cell after a CRLF was taken to start at its LF. */
static void drop_feeds(const char *text, struct span *spans, const struct split_line *lines,
                       size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        struct span *first = &spans[lines[i].cells];
        uint32_t start = line_after(text, lines[i].end);
        *first = (struct span){start, (first->start + first->length - start) & SPAN_LONGEST, 0};
    }
}

size_t line_split_avx2(const struct split_request *given, struct span *spans,
                       struct split_line *lines)
{
    const struct split_request request = *given;
    struct split_line before = {.end = request.start};
    uint32_t start = request.start;
    size_t count = 0;
    uint64_t any_returns = 0;

    /* What the last byte of the chunk before was. */
    uint64_t after_return = 0;
    uint64_t after_stop = 1;
    uint64_t after_low = 0;

    while (before.end < request.end && count < request.most_lines &&
           before.cells < request.most_cells) {
        const __m256i *at = (const __m256i *)(request.text + before.end);
        struct chunk chunk = {_mm256_loadu_si256(at), _mm256_loadu_si256(at + 1)};
        uint64_t returns = mask_equal(chunk, '\r');
        uint64_t feeds = mask_equal(chunk, '\n');
        struct masks masks = {.breaks = returns | (feeds & ~(returns << 1 | after_return)),
                              .ends = mask_equal(chunk, request.separator) & ~feeds,
                              .quotes = mask_equal(chunk, '"'),
                              .foreign = top_bits(chunk.low, chunk.high)};
        if (masks.quotes | (before.quotes & 1))
            masks.ends &= ~(running_parity(masks.quotes) ^ -(uint64_t)(before.quotes & 1));
        masks.ends |= masks.breaks;

        uint64_t stops = masks.ends | feeds;
        uint64_t low = ~(mask_above(chunk, '\'') | stops);
        masks.edges = (low & (stops << 1 | after_stop)) | (stops & (low << 1 | after_low));
        any_returns |= returns;
        after_return = returns >> 63;
        after_stop = stops >> 63;
        after_low = low >> 63;

        write_spans(spans + before.cells, start, before.end, masks.ends);
        write_lines(lines + count, before, masks);
        start = masks.ends ? before.end + word_width(masks.ends) : start;
        count += word_ones(masks.breaks);
        before = advance(before, 64, masks, UINT64_MAX);
        __builtin_prefetch(at + PREFETCH_VECTORS);
    }
    if (any_returns)
        drop_feeds(request.text, spans, lines, count);
    return count;
}
