#include "lib/modules/exclusions.h"

#include "lib/base/random.h"
#include "lib/modules/zrow.h"

/* Floored values fit any profile, so a row may repeat a value only 3 times, or in 1 cell of 10. */
enum { FEW_TIES = 3, CELLS_PER_TIE = 10 };

struct survey {
    const struct lines *lines;
    float *marks;
    _Atomic bool has_gaps;
};

static size_t count_equal(const float *cells, size_t count, float value)
{
    size_t equal = 0;

    for (size_t j = 0; j < count; j++)
        equal += cells[j] == value && !z_is_missing(cells[j]);
    return equal;
}

/* Values are counted by their hashes, and exactly only once one of those is too common. */
static bool has_many_ties(const float *cells, size_t count)
{
    uint16_t counts[1024] = {0};
    size_t most = MAX(FEW_TIES, count / CELLS_PER_TIE);

    for (size_t j = 0; j < count; j++)
        if (!z_is_missing(cells[j]) &&
            ++counts[word_mix(falling_key(cells[j], 0)) % COUNT_OF(counts)] > most &&
            count_equal(cells, count, cells[j]) > most)
            return true;
    return false;
}

static void survey_rows(void *context, size_t first, size_t end)
{
    struct survey *survey = context;
    const struct lines *rows = survey->lines;
    unsigned gaps = 0;

    for (size_t i = first; i < end; i++)
        if (has_many_ties(rows->cells + i * rows->stride, rows->length))
            survey->marks[i] = -INFINITY;
    for (size_t at = first * rows->stride; at < end * rows->stride; at++)
        gaps |= z_is_missing(rows->cells[at]);
    if (gaps)
        survey->has_gaps = true;
}

static void mark_gaps(void *context, size_t first, size_t end)
{
    const struct survey *survey = context;
    const struct lines *lines = survey->lines;

    for (size_t at = first * lines->stride; at < end * lines->stride; at++)
        survey->marks[at] = z_is_missing(lines->cells[at]);
}

static float *gaps_of(const struct lines *lines)
{
    struct survey survey = {lines,
                            .marks = memory_aligned(lines->count * lines->stride, sizeof(float))};

    rows_for(lines->count, mark_gaps, &survey);
    return survey.marks;
}

struct exclusions exclusions_find(const struct zscores *z)
{
    struct survey survey = {&z->rows, .marks = memory_zeroed(z->rows.count, sizeof(float))};

    rows_for(z->rows.count, survey_rows, &survey);
    return (struct exclusions){survey.has_gaps ? gaps_of(&z->rows) : NULL,
                               survey.has_gaps ? gaps_of(&z->cols) : NULL, survey.marks};
}

void exclusions_free(struct exclusions *exclusions)
{
    free(exclusions->row_gaps);
    free(exclusions->col_gaps);
    free(exclusions->barred);
}
