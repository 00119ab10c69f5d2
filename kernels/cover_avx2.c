/*
 * Every pattern of a job lies within the anchor's ones, so the other columns are removed and
 * a pattern becomes a short key. Then, a band of rows at a time, the method of the Four Russians:
 * the ANDs of all subsets of a few columns are tabulated, and a pattern takes one lookup for each
 * such group of columns. Keys are consumed a word at a time, and a pattern that has no row left in
 * the band drops out, which is what makes wide matrices cheap.
 */
#include <immintrin.h>
#include <string.h>

#include "kernels/cover.h"
#include "lib/base/memory.h"
#include "lib/base/simd.h"

enum {
    MAX_PAIRS = 4096, /* at a time, so that their state stays in the L2 cache */
    MAX_GROUP = 8,    /* columns in a table */
    FEW_PAIRS = 6,    /* do not repay any table */
};

struct strip {
    __m256i low, high;
};

struct search {
    struct cover_job job;
    uint32_t *cols; /* the anchor's ones */
    size_t width;
    size_t key_words;
    uint64_t *keys;     /* word w of pair k's key is at [w * job.count + k] */
    uint32_t *live;     /* the pairs that still have rows in this band */
    struct strip *rows; /* and those rows */
    size_t live_count;
    struct strip *tables;
};

ALWAYS_INLINE struct strip strip_and(struct strip a, struct strip b)
{
    return (struct strip){_mm256_and_si256(a.low, b.low), _mm256_and_si256(a.high, b.high)};
}

ALWAYS_INLINE bool strip_any(struct strip strip)
{
    __m256i either = _mm256_or_si256(strip.low, strip.high);

    return !_mm256_testz_si256(either, either);
}

static void extract_keys(struct search *search)
{
    const struct cover_job *job = &search->job;
    const uint64_t *anchor = bit_matrix_row(job->matrix, job->anchor);
    size_t position = 0;

    memset(search->keys, 0, (search->key_words + 1) * job->count * sizeof *search->keys);
    for (size_t w = 0; w < job->matrix->words; position += word_ones(anchor[w++])) {
        uint64_t *keys = search->keys + position / 64 * job->count;
        for (size_t k = 0; anchor[w] && k < job->count; k++) {
            uint64_t bits = _pext_u64(bit_matrix_row(job->matrix, job->partners[k])[w], anchor[w]);
            keys[k] |= bits << position % 64;
            keys[k + job->count] |= bits >> 1 >> (63 - position % 64);
        }
    }
}

static void count_keys(const struct search *search, uint32_t *widths)
{
    size_t count = search->job.count;

    memset(widths, 0, count * sizeof *widths);
    for (size_t w = 0; w < search->key_words; w++)
        for (size_t k = 0; k < count; k++)
            widths[k] += word_ones(search->keys[w * count + k]);
}

/* Building an entry costs about as much as looking one up. */
static unsigned best_group_size(size_t width, size_t pairs)
{
    unsigned best = 1;

    for (unsigned size = 2; size <= MAX_GROUP; size++)
        if (divide_up(width, size) * ((1U << size) + pairs) <
            divide_up(width, best) * ((1U << best) + pairs))
            best = size;
    return best;
}

static void build_tables(struct strip *table, const struct strip *strips, const uint32_t *cols,
                         size_t width, unsigned group)
{
    for (size_t first = 0; first < width; first += group, table += (size_t)1 << group) {
        table[0] = (struct strip){_mm256_set1_epi8(-1), _mm256_set1_epi8(-1)};
        for (size_t bit = 0; bit < MIN(group, width - first); bit++) {
            struct strip column = strips[cols[first + bit]];
            for (size_t i = 0; i < (size_t)1 << bit; i++)
                table[((size_t)1 << bit) + i] = strip_and(table[i], column);
        }
    }
}

/* Narrows each live pair's rows by one word of its key; `start` gives the rows before the first. */
ALWAYS_INLINE void narrow(struct search *search, const struct strip *strips, size_t word,
                          const struct strip *start)
{
    const uint64_t *keys = search->keys + word * search->job.count;
    const uint32_t *cols = search->cols + word * 64;
    const struct strip *tables = search->tables;
    uint32_t *live = search->live;
    struct strip *all_rows = search->rows;
    size_t count = search->live_count;
    size_t width = MIN(64, search->width - word * 64);
    unsigned group = count <= FEW_PAIRS ? 0 : best_group_size(width, count);
    size_t entries = group ? divide_up(width, group) << group : 0;
    size_t kept = 0;

    if (group)
        build_tables(search->tables, strips, cols, width, group);
    for (size_t i = 0; i < count; i++) {
        uint32_t k = start ? (uint32_t)i : live[i];
        struct strip rows = start ? *start : all_rows[i];
        uint64_t key = keys[k];
        for (size_t table = 0; table < entries; table += (size_t)1 << group, key >>= group)
            rows = strip_and(rows, tables[table + _bzhi_u64(key, group)]);
        for (; !group && key; key &= key - 1)
            rows = strip_and(rows, strips[cols[word_first(key)]]);
        live[kept] = k;
        all_rows[kept] = rows;
        kept += strip_any(rows);
    }
    search->live_count = kept;
}

static void count_band(const struct search *search)
{
    for (size_t i = 0; i < search->live_count; i++) {
        uint64_t words[BAND_WORDS];
        memcpy(words, &search->rows[i], sizeof words);
        search->job.sizes[search->live[i]] += (uint32_t)bits_count(words, BAND_WORDS);
    }
}

ALWAYS_INLINE unsigned zero_words(__m256i words)
{
    __m256i zero = _mm256_cmpeq_epi64(words, _mm256_setzero_si256());

    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(zero));
}

static void list_band(const struct search *search, size_t band)
{
    for (size_t i = 0; i < search->live_count; i++) {
        const struct strip *rows = &search->rows[i];
        uint64_t words[BAND_WORDS];
        memcpy(words, rows, sizeof words);
        for (unsigned used = 0xff ^ (zero_words(rows->low) | zero_words(rows->high) << 4); used;
             used &= used - 1) {
            unsigned w = word_first(used);
            cover_add(&search->job, search->live[i], band * BAND_WORDS + w, words[w]);
        }
    }
}

static void search_band(struct search *search, size_t band)
{
    const struct bit_matrix *matrix = search->job.matrix;
    const struct strip *strips = (const struct strip *)bit_matrix_strip(matrix, band, 0);
    uint64_t words[BAND_WORDS];
    struct strip whole_band;

    for (size_t w = 0; w < BAND_WORDS; w++)
        words[w] = bit_matrix_all_rows(matrix, band * BAND_WORDS + w);
    memcpy(&whole_band, words, sizeof whole_band);

    search->live_count = search->job.count;
    narrow(search, strips, 0, &whole_band);
    for (size_t word = 1; word < search->key_words && search->live_count; word++)
        narrow(search, strips, word, NULL);
    if (search->job.members)
        list_band(search, band);
    else
        count_band(search);
}

void cover_find_avx2(const struct cover_job *job)
{
    const struct bit_matrix *matrix = job->matrix;
    size_t share = divide_up(job->count, MAX(divide_up(job->count, MAX_PAIRS), 1));
    size_t entries = share <= FEW_PAIRS ? 0 : (size_t)64 / MAX_GROUP << MAX_GROUP;
    struct search search = {.job = *job};
    char *room = memory_resize(NULL, entries + share + 1, sizeof(struct strip));

    search.tables = (struct strip *)(room + -(uintptr_t)room % CACHE_LINE);
    search.rows = search.tables + entries;
    search.cols = memory_resize(NULL, matrix->cols + share, sizeof *search.cols);
    search.live = search.cols + matrix->cols;
    search.width = cover_pattern(matrix, job->anchor, job->anchor, search.cols);
    search.key_words = MAX(bits_words(search.width), 1);
    search.keys = memory_resize(NULL, (search.key_words + 1) * share, sizeof *search.keys);

    memset(job->sizes, 0, job->count * sizeof *job->sizes);
    for (size_t first = 0; first < job->count; first += share) {
        search.job.partners = job->partners + first;
        search.job.count = MIN(share, job->count - first);
        search.job.sizes = job->sizes + first;
        search.job.starts = job->members ? job->starts + first : NULL;
        extract_keys(&search);
        if (job->widths)
            count_keys(&search, job->widths + first);
        for (size_t band = 0; band < matrix->bands; band++)
            search_band(&search, band);
    }
    free(search.keys);
    free(search.cols);
    free(room);
}
