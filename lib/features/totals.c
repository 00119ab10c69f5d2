#include "lib/features/totals.h"

#include "lib/base/name_list.h"

/* With no heading to say so, it takes this many rows and other columns to prove a total. */
enum { FEWEST_ROWS = 10, FEWEST_PARTS = 3 };

/* As shares of the row's size. A spreadsheet saves rounded values beside their true total. */
#define ROUNDED 0.01
#define EXACT 1e-9

static bool sounds_like_summary(struct text name)
{
    static const char *const words[] = {"total", "sum", "mean", "average", "avg"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (size_t at = 0, length = strlen(words[i]); at + length <= name.length; at++)
            if (text_is_any_case((struct text){name.at + at, length}, words[i]))
                return true;
    return false;
}

struct row_sum {
    double total;
    double size; /* the sum of absolute values */
    size_t count;
};

/* Of the cells that are present, in the columns that are not `headed` as summaries. */
static struct row_sum sum_row(const double *cells, const bool *headed, size_t width)
{
    struct row_sum sum = {0};

    for (size_t j = 0; j < width; j++)
        if (!headed[j] && !isnan(cells[j]))
            sum = (struct row_sum){sum.total + cells[j], sum.size + fabs(cells[j]), sum.count + 1};
    return sum;
}

/* A column that has been the total, or the mean, of the others in every row so far. */
struct candidate {
    size_t column;
    bool mean;
    size_t proofs; /* rows in which it was not merely equal to one part */
};

static bool try_row(struct candidate *candidate, double cell, struct row_sum sum, bool headed)
{
    if (isnan(cell))
        return true;
    if (!headed)
        sum = (struct row_sum){sum.total - cell, sum.size, sum.count - 1};
    candidate->proofs +=
        cell != 0 && (headed ? sum.count > 1 : sum.count >= FEWEST_PARTS && cell != 1);
    return fabs(cell * (candidate->mean ? (double)sum.count : 1) - sum.total) <=
           (headed ? ROUNDED : EXACT) * sum.size;
}

/* Only a heading makes a candidate for the mean, which equal columns are of each other. */
static bool *find_summaries(const struct column *values, const bool *headed, size_t width)
{
    bool *found = memory_zeroed(width, sizeof *found);
    ARRAY(struct candidate) candidates = {0};

    for (size_t j = 0; j < width; j++) {
        array_push(&candidates, (struct candidate){.column = j});
        if (headed[j])
            array_push(&candidates, (struct candidate){.column = j, .mean = true});
    }
    for (size_t row = 0; row < values->count && candidates.count; row++) {
        const double *cells = column_entries(values, row);
        struct row_sum sum = sum_row(cells, headed, width);
        size_t kept = 0;
        for (size_t k = 0; k < candidates.count; k++) {
            struct candidate candidate = candidates.at[k];
            if (try_row(&candidate, cells[candidate.column], sum, headed[candidate.column]))
                candidates.at[kept++] = candidate;
        }
        candidates.count = kept;
    }
    for (size_t k = 0; k < candidates.count; k++) {
        size_t j = candidates.at[k].column;
        found[j] |= candidates.at[k].proofs >= (headed[j] ? 1 : FEWEST_ROWS);
    }
    array_free(&candidates);
    return found;
}

void totals_drop(struct table *matrix)
{
    const struct column *names = batch_column(&matrix_columns(matrix)->records, 0);
    size_t width = matrix_width(matrix);
    bool *headed = memory_zeroed(width, sizeof *headed);
    struct name_list dropped = {0};
    index_array kept = {0};

    for (size_t j = 0; j < width; j++)
        headed[j] = sounds_like_summary(column_text(names, j));
    bool *found = find_summaries(matrix_values(matrix), headed, width);
    for (uint32_t j = 0; j < width; j++) {
        byte_array *out = found[j] ? name_list_next(&dropped) : NULL;
        if (out)
            bytes_put_text(out, column_text(names, j));
        if (!found[j])
            array_push(&kept, j);
    }
    name_list_warn(&dropped, "left out", "column", "with the total or mean of the others");
    matrix_keep_columns(matrix, &kept);
    array_free(&kept);
    free(found);
    free(headed);
}
