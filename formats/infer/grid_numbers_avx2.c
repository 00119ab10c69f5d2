/*
 * Takes four cells of up to 16 bytes at a time, two to a vector, with no branch on what they hold.
 * Facts about the four are kept in the 64-bit lanes of one vector. A longer fraction, such as a
 * double that is spelt whole, is taken as such a cell and a tail of eight digits.
 */
#include <immintrin.h>

#include "formats/infer/grid_numbers.h"
#include "lib/base/bits.h"

enum {
    LANES = 4,
    LONGEST = 16,
    TAIL = 8,
    ONE_MARK = 32, /* in a sum over a cell, to which a mark adds this and the digits after it */
};

#define BOTH_HALVES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#define PLACES BOTH_HALVES(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

struct four_cells {
    __m256i digits[2]; /* of the even cells and of the odd, at the right, with the mark as 0 */
    __m256i length;
    __m256i start; /* the first eight bytes */
    __m256i sum;

    /* Masks. */
    __m256i negative;
    __m256i marked;
    __m256i sound;
};

ALWAYS_INLINE __m256i each_lane(int64_t value)
{
    return _mm256_set1_epi64x(value);
}

/* Spreads the low byte of the even or the odd lanes over their halves. */
ALWAYS_INLINE __m256i spread(__m256i lanes, int odd)
{
    return _mm256_shuffle_epi8(lanes, _mm256_set1_epi8((char)(8 * odd)));
}

/* Gives the sums over each eight bytes. Anything but a digit or a mark adds more than two marks. */
ALWAYS_INLINE __m256i align_digits(__m256i bytes, __m256i length, char mark, __m256i *digits)
{
    __m256i minus = _mm256_and_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('-')),
                                     _mm256_setr_epi64x(0xff, 0, 0xff, 0));
    __m256i values = _mm256_andnot_si256(minus, _mm256_xor_si256(bytes, _mm256_set1_epi8('0')));
    __m256i from = _mm256_add_epi8(length, _mm256_xor_si256(PLACES, _mm256_set1_epi8(-1)));

    values = _mm256_shuffle_epi8(values, from);
    __m256i marks = _mm256_cmpeq_epi8(values, _mm256_set1_epi8((char)(mark ^ '0')));
    *digits = _mm256_andnot_si256(marks, values);
    __m256i others = _mm256_and_si256(_mm256_adds_epu8(*digits, _mm256_set1_epi8(0x80 - 10)),
                                      _mm256_set1_epi8(INT8_MIN));
    marks = _mm256_and_si256(marks, _mm256_add_epi8(PLACES, _mm256_set1_epi8(ONE_MARK)));
    return _mm256_sad_epu8(_mm256_or_si256(marks, others), _mm256_setzero_si256());
}

ALWAYS_INLINE __m128i load_two_spans(const struct span *spans, size_t width)
{
    return _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)spans),
                              _mm_loadl_epi64((const __m128i *)(spans + width)));
}

ALWAYS_INLINE __m256i load_lengths(const struct span *spans, size_t width)
{
    __m256i words =
        _mm256_setr_m128i(load_two_spans(spans, width), load_two_spans(spans + 2 * width, width));

    return _mm256_srli_epi64(words, 32) & each_lane(SPAN_LONGEST);
}

ALWAYS_INLINE __m256i are_long(__m256i length)
{
    return _mm256_cmpgt_epi64(length, each_lane(LONGEST));
}

/* The first `length` bytes of each. */
ALWAYS_INLINE struct four_cells load_cells(const char *text, const struct span *spans, size_t width,
                                           __m256i length, char mark)
{
    struct four_cells cells = {.length = length};
    __m256i bytes[2];
    __m256i sums[2];

    for (int odd = 0; odd < 2; odd++) {
        const struct span *pair = spans + (size_t)odd * width;
        bytes[odd] = _mm256_loadu2_m128i((const __m128i *)(text + pair[2 * width].start),
                                         (const __m128i *)(text + pair->start));
        sums[odd] = align_digits(bytes[odd], spread(cells.length, odd), mark, &cells.digits[odd]);
    }
    cells.start = _mm256_unpacklo_epi64(bytes[0], bytes[1]);
    cells.sum = _mm256_add_epi64(_mm256_unpacklo_epi64(sums[0], sums[1]),
                                 _mm256_unpackhi_epi64(sums[0], sums[1]));
    cells.negative =
        _mm256_cmpeq_epi64(_mm256_and_si256(cells.start, each_lane(0xff)), each_lane('-'));
    cells.marked = _mm256_cmpgt_epi64(cells.sum, _mm256_setzero_si256());

    __m256i figures =
        _mm256_add_epi64(cells.length, _mm256_add_epi64(cells.negative, cells.marked));
    __m256i faulty = _mm256_cmpgt_epi64(cells.sum, each_lane(2 * ONE_MARK - 1)) | are_long(length);
    cells.sound = _mm256_andnot_si256(faulty, _mm256_cmpgt_epi64(figures, _mm256_setzero_si256()));
    return cells;
}

ALWAYS_INLINE __m256i are_empty(const struct four_cells *cells)
{
    return _mm256_cmpeq_epi64(cells->length, _mm256_setzero_si256());
}

/* The last four overlap those before them. */
ALWAYS_INLINE size_t next_four(size_t row, size_t rows)
{
    return row + LANES == rows ? rows : MIN(row + LANES, rows - LANES);
}

static bool is_long_fraction(struct text text, char mark)
{
    __m256i shifted = _mm256_add_epi8(_mm256_loadu_si256((const __m256i *)text.at),
                                      _mm256_set1_epi8(INT8_MAX - '9'));
    __m256i others = _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MAX - 9), shifted);
    uint32_t places = (uint32_t)_mm256_movemask_epi8(others) ^ (*text.at == '-');

    places = _bzhi_u32(places, (uint32_t)text.length);
    return text.length <= GRID_SLACK && word_ones(places) == 1 &&
           text.at[word_first(places)] == mark;
}

void grid_spellings_avx2(const struct cell_grid *given, size_t column, char mark,
                         uint8_t *spellings)
{
    const struct cell_grid grid = *given;
    uint8_t fraction = mark == '.' ? SPELLING_REAL : SPELLING_COMMA;

    if (grid.rows < LANES) {
        grid_spellings_portable(given, column, mark, spellings);
        return;
    }
    for (size_t row = 0; row < grid.rows; row = next_four(row, grid.rows)) {
        const struct span *spans = grid.spans + row * grid.width + column;
        struct four_cells cells =
            load_cells(grid.text, spans, grid.width, load_lengths(spans, grid.width), mark);
        __m256i first = _mm256_srlv_epi64(cells.start, cells.negative & each_lane(8));
        __m256i padded = _mm256_cmpeq_epi64(first & each_lane(0xff), each_lane('0')) &
                         _mm256_cmpgt_epi64(cells.length + cells.negative, each_lane(1));
        __m256i found =
            _mm256_blendv_epi8(each_lane(SPELLING_INTEGER), each_lane(SPELLING_PADDED), padded);
        found = _mm256_blendv_epi8(found, each_lane(fraction), cells.marked) & cells.sound;
        found |= are_empty(&cells) & each_lane(SPELLING_EMPTY);
        __m128i low = _mm256_castsi256_si128(
            _mm256_permutevar8x32_epi32(found, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
        _mm_storeu_si32(spellings + row, _mm_shuffle_epi8(low, _mm_set1_epi32(0x0c080400)));

        __m256i longer = are_long(cells.length);
        for (unsigned left = (unsigned)_mm256_movemask_pd((__m256d)longer); left; left &= left - 1)
            if (is_long_fraction(grid_text(&grid, row + word_first(left), column), mark))
                spellings[row + word_first(left)] = fraction;
    }
}

/* Of lanes under 2^32. */
ALWAYS_INLINE __m256d lanes_to_reals(__m256i lanes)
{
    __m256d offset = _mm256_set1_pd(0x1p52);

    return (__m256d)(lanes | (__m256i)offset) - offset;
}

ALWAYS_INLINE __m256i join_fours(__m256i digits)
{
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                             _mm256_set1_epi32(1 << 16 | 100));
}

/* Each cell's digits as one whole number. Those before the mark move up to close its gap. */
ALWAYS_INLINE __m256d join_digits(const struct four_cells *cells)
{
    __m256i fours[2];

    for (int odd = 0; odd < 2; odd++) {
        /* With no mark, the bound wraps round to the greatest, and nothing moves. */
        __m256i bound =
            spread(_mm256_sub_epi8(cells->sum, _mm256_set1_epi8(1)) & each_lane(0x7f), odd);
        __m256i before =
            _mm256_cmpgt_epi8(_mm256_add_epi8(PLACES, _mm256_set1_epi8(ONE_MARK)), bound);
        __m256i digits = _mm256_blendv_epi8(cells->digits[odd],
                                            _mm256_slli_si256(cells->digits[odd], 1), before);
        fours[odd] = join_fours(digits);
    }
    __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(fours[0], fours[1]),
                                       _mm256_set1_epi32(1 << 16 | 10000));
    return _mm256_fmadd_pd(lanes_to_reals(eights & each_lane(UINT32_MAX)), _mm256_set1_pd(1e8),
                           lanes_to_reals(_mm256_srli_epi64(eights, 32)));
}

/* Ten to the power of the lowest four bits. */
ALWAYS_INLINE __m256d power_of_ten(__m256i exponent)
{
    __m256i powers = _mm256_setr_epi32(1, 10, 100, 1000, 10000, 100000, 1000000, 10000000);
    __m256i low = _mm256_permutevar8x32_epi32(powers, exponent) & each_lane(UINT32_MAX);

    return lanes_to_reals(low) * _mm256_blendv_pd(_mm256_set1_pd(1), _mm256_set1_pd(1e8),
                                                  (__m256d)_mm256_slli_epi64(exponent, 60));
}

/* The last bytes of the cells that are `longer`, as digits. The other lanes are 0. */
ALWAYS_INLINE __m256i load_tails(const char *text, const struct span *spans, size_t width,
                                 __m256i longer)
{
    int64_t tails[LANES];

    for (size_t lane = 0; lane < LANES; lane++) {
        struct span span = spans[lane * width];
        memcpy(&tails[lane], text + span.start + MAX((size_t)span.length, TAIL) - TAIL, TAIL);
    }
    return (_mm256_setr_epi64x(tails[0], tails[1], tails[2], tails[3]) ^ _mm256_set1_epi8('0')) &
           longer;
}

/*
 * (high + low) / power, where `low` is within half a unit in the last place of `high`. The
 * remainder of a quotient is exact, so the correction is good to two roundings. A lane is no longer
 * `sound` if a far greater error could change how the sum rounds.
 */
ALWAYS_INLINE __m256d divide_rounding_once(__m256d high, __m256d low, __m256d power, __m256i *sound)
{
    __m256d quotient = high / power;
    __m256d correction = (_mm256_fnmadd_pd(quotient, power, high) + low) / power;
    __m256d one_way = _mm256_fmadd_pd(correction, _mm256_set1_pd(1 - 0x1p-40), quotient);
    __m256d other_way = _mm256_fmadd_pd(correction, _mm256_set1_pd(1 + 0x1p-40), quotient);

    *sound &= (__m256i)_mm256_cmp_pd(one_way, other_way, _CMP_EQ_OQ);
    return one_way;
}

/* The size of each cell with its tail. All of its digits make a whole number, in two doubles. */
ALWAYS_INLINE __m256d join_tails(struct four_cells *cells, __m256i tails, __m256i longer)
{
    enum { MOST_PLACES = EXACT_POWERS - 1 - TAIL };
    __m256i fours = join_fours(tails);
    __m256i eights = _mm256_mul_epu32(fours, each_lane(10000)) + _mm256_srli_epi64(fours, 32);
    __m256d tail = lanes_to_reals(eights);
    __m256d head = join_digits(cells);
    __m256d scale = _mm256_blendv_pd(_mm256_set1_pd(1), _mm256_set1_pd(1e8), (__m256d)longer);
    __m256d high = _mm256_fmadd_pd(head, scale, tail);
    __m256d low = _mm256_fmsub_pd(head, scale, high) + tail;

    cells->sound &= _mm256_cmpeq_epi64(_mm256_subs_epu8(tails, _mm256_set1_epi8(9)), each_lane(0)) &
                    ~_mm256_cmpgt_epi64(cells->sum, each_lane(ONE_MARK + MOST_PLACES)) &
                    (cells->marked | ~longer);
    return divide_rounding_once(high, low, power_of_ten(cells->sum) * scale, &cells->sound);
}

bool grid_values_avx2(const struct cell_grid *given, size_t column, char mark, double *values)
{
    const struct cell_grid grid = *given;
    __m256i all = each_lane(-1);

    if (grid.rows < LANES)
        return grid_values_portable(given, column, mark, values);
    for (size_t row = 0; row < grid.rows; row = next_four(row, grid.rows)) {
        const struct span *spans = grid.spans + row * grid.width + column;
        __m256i length = load_lengths(spans, grid.width);
        __m256i longer = are_long(length);
        struct four_cells cells =
            load_cells(grid.text, spans, grid.width, length - (longer & each_lane(TAIL)), mark);
        __m256d size;
        if (_mm256_testz_si256(longer, longer))
            size = join_digits(&cells) / power_of_ten(cells.sum);
        else
            size = join_tails(&cells, load_tails(grid.text, spans, grid.width, longer), longer);
        __m256d value = (__m256d)((__m256i)size | _mm256_slli_epi64(cells.negative, 63));
        _mm256_storeu_pd(values + row,
                         _mm256_blendv_pd(_mm256_set1_pd(NAN), value, (__m256d)cells.sound));
        all &= cells.sound | are_empty(&cells);
    }
    return _mm256_testc_si256(all, each_lane(-1));
}
