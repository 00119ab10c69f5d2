/* Lines of counts, four at a time: whole numbers of up to seven digits, with one space between. */
#include <immintrin.h>

#include "formats/read/matrix/market.h"
#include "lib/base/bits.h"

enum {
    LINES = 4,   /* are taken together, if they lie in... */
    WINDOW = 64, /* ...so many bytes */
    STRETCH = 4096,
};

struct marks {
    uint64_t others; /* than digits */
    uint64_t spaces;
    uint64_t breaks;
};

ALWAYS_INLINE uint64_t bits_of(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

/* The top bit is set in each byte that was no digit. */
ALWAYS_INLINE __m256i flag_others(__m256i digits)
{
    return _mm256_adds_epu8(digits, _mm256_set1_epi8(0x80 - 10));
}

ALWAYS_INLINE struct marks mark(const char *at)
{
    struct marks marks = {0};

    for (unsigned half = 0; half < WINDOW; half += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(at + half));
        marks.others |= bits_of(flag_others(_mm256_xor_si256(bytes, _mm256_set1_epi8('0'))))
                        << half;
        marks.spaces |= bits_of(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(' '))) << half;
        marks.breaks |= bits_of(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'))) << half;
    }
    return marks;
}

/* Each lane has the eight bytes that end with a number. `fits` loses a lane that is all digits. */
ALWAYS_INLINE __m128i join_digits(const int64_t *words, __m256i *fits)
{
    __m256i digits = _mm256_xor_si256(_mm256_setr_epi64x(words[0], words[1], words[2], words[3]),
                                      _mm256_set1_epi8('0'));
    __m256i before = _mm256_cmpgt_epi8(_mm256_setzero_si256(), flag_others(digits));

    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 8));
    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 16));
    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 32));
    *fits = _mm256_and_si256(*fits, before);
    digits = _mm256_maddubs_epi16(_mm256_andnot_si256(before, digits), _mm256_set1_epi16(0x010a));
    digits = _mm256_madd_epi16(digits, _mm256_set1_epi32(0x00010064));
    return _mm_madd_epi16(
        _mm_packus_epi32(_mm256_castsi256_si128(digits), _mm256_extracti128_si256(digits, 1)),
        _mm_set1_epi32(0x00012710));
}

/* Stores the indices from 0, and says whether all are within `most`. */
ALWAYS_INLINE bool store_indices(__m128i numbers, size_t most, uint32_t *to)
{
    __m128i indices = _mm_sub_epi32(numbers, _mm_set1_epi32(1));
    __m128i outside = _mm_or_si128(indices, _mm_sub_epi32(_mm_set1_epi32((int)most), numbers));

    _mm_storeu_si128((__m128i *)to, indices);
    return !_mm_movemask_ps(_mm_castsi128_ps(outside));
}

/* Gives the length of the four lines at `at`, or 0 if they are not such. It reads 8 bytes back. */
ALWAYS_INLINE size_t take_four(struct market_layout layout, size_t per_line, const char *at,
                               uint32_t *rows, uint32_t *columns, double *values)
{
    struct marks marks = mark(at);
    uint64_t left = marks.others;
    uint64_t line_ends = 0;
    int64_t words[3][LINES];
    size_t end = 0;

    for (size_t line = 0; line < LINES; line++) {
        for (size_t word = 0; word < per_line; word++, left = _blsr_u64(left)) {
            end = _tzcnt_u64(left);
            memcpy(&words[word][line], at + end - 8, 8);
        }
        line_ends |= (uint64_t)1 << end % WINDOW;
    }
    uint64_t ends = marks.others ^ left;
    if (end == WINDOW || ends & (ends << 1 | 1) || (ends & marks.breaks) != line_ends ||
        (ends & ~marks.spaces) != line_ends)
        return 0;

    __m256i fits = _mm256_set1_epi64x(1);
    bool inside = store_indices(join_digits(words[0], &fits), layout.height, rows) &&
                  store_indices(join_digits(words[1], &fits), layout.width, columns);
    _mm256_storeu_pd(values, per_line == 2 ? _mm256_set1_pd(1)
                                           : _mm256_cvtepi32_pd(join_digits(words[2], &fits)));
    return inside && _mm256_testc_si256(fits, _mm256_set1_epi64x(1)) ? end + 1 : 0;
}

/* Takes the lines from `*start` on, up to an unusual one or the last few. Says how many. */
ALWAYS_INLINE size_t take_counts(struct market_layout layout, size_t per_line, struct text text,
                                 size_t *start, struct entries *entries)
{
    size_t most = MIN((text.length - *start) / (2 * per_line), BLOCK_ENTRIES);
    uint32_t *rows = array_reserve(&entries->rows, most);
    uint32_t *columns = array_reserve(&entries->columns, most);
    double *values = array_reserve(&entries->values, most);
    size_t at = *start;
    size_t count = 0;

    for (size_t length; count + LINES <= most && at + WINDOW <= text.length &&
                        (length = take_four(layout, per_line, text.at + at, rows + count,
                                            columns + count, values + count));
         count += LINES)
        at += length;
    entries->rows.count = entries->columns.count = entries->values.count += count;
    *start = at;
    return count;
}

/* Wherever that stops, and at the start, a stretch of lines goes to the portable form. */
bool market_parse_avx2(const struct market_layout *layout, struct text text,
                       struct entries *entries, size_t *lines)
{
    for (size_t start = 0; start < text.length;) {
        size_t least = MIN(start + STRETCH, text.length);
        const char *last = memchr(text.at + least, '\n', text.length - least);
        size_t end = last ? (size_t)(last + 1 - text.at) : text.length;
        if (!market_parse_portable(layout, (struct text){text.at + start, end - start}, entries,
                                   lines))
            return false;
        start = end;
        if (!layout->array)
            *lines += layout->pattern ? take_counts(*layout, 2, text, &start, entries)
                                      : take_counts(*layout, 3, text, &start, entries);
    }
    return true;
}
