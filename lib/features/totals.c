#include "lib/features/totals.h"

#include <ctype.h>

#include "formats/read/delimited/total_label.h"
#include "lib/base/name_list.h"

/* With no heading to say so, it takes this many rows and other columns to prove a total. */
enum { FEWEST_ROWS = 10, FEWEST_PARTS = 3 };

/* As shares of the row's size. A spreadsheet saves rounded values beside their true total. */
#define ROUNDED 0.01
#define EXACT 1e-9

/* The letters that it starts with, up to a capital after a small one. */
static size_t word_length(const unsigned char *at, size_t most)
{
    size_t length = 0;

    while (length < most && (isalpha(at[length]) || at[length] > 127) &&
           !(length && islower(at[length - 1]) && isupper(at[length])))
        length++;
    return length;
}

/* What the first word for a total or a mean says, as in Row total, mean_expr and rowSums. */
static enum label_kind heading_kind(struct text name)
{
    enum label_kind kind = LABEL_NONE;

    for (size_t at = 0; at < name.length && !kind;) {
        size_t length = word_length((const unsigned char *)name.at + at, name.length - at);
        bool plural = length && name.at[at + length - 1] == 's';
        kind = label_kind_of_part((struct text){name.at + at, length - plural});
        at += MAX(length, 1);
    }
    return kind;
}

struct row_sum {
    double total;
    double size; /* the sum of absolute values */
    size_t count;
};

/* Of the cells that are present, in the columns that are not `headed` as summaries. */
static struct row_sum sum_row(const double *cells, const enum label_kind *headed, size_t width)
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
    size_t proofs; /* rows in which it was not merely equal to one part */
};

static bool try_row(struct candidate *candidate, double cell, struct row_sum sum,
                    enum label_kind headed)
{
    if (isnan(cell))
        return true;
    if (!headed)
        sum = (struct row_sum){sum.total - cell, sum.size, sum.count - 1};
    candidate->proofs +=
        cell != 0 && (headed ? sum.count > 1 : sum.count >= FEWEST_PARTS && cell != 1);
    return fabs(cell * (headed == LABEL_MEAN ? (double)sum.count : 1) - sum.total) <=
           (headed ? ROUNDED : EXACT) * sum.size;
}

/* Only a heading makes a candidate for the mean, which equal columns are of each other. */
static bool *find_summaries(const struct column *values, const enum label_kind *headed,
                            size_t width)
{
    bool *found = memory_zeroed(width, sizeof *found);
    ARRAY(struct candidate) candidates = {0};

    for (size_t j = 0; j < width; j++)
        array_push(&candidates, (struct candidate){.column = j});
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
        found[j] = candidates.at[k].proofs >= (headed[j] ? 1 : FEWEST_ROWS);
    }
    array_free(&candidates);
    return found;
}

void totals_drop(struct table *matrix)
{
    const struct column *names = batch_column(&matrix_columns(matrix)->records, 0);
    size_t width = matrix_width(matrix);
    enum label_kind *headed = memory_zeroed(width, sizeof *headed);
    struct name_list dropped = {0};
    index_array kept = {0};

    for (size_t j = 0; j < width; j++)
        headed[j] = heading_kind(column_text(names, j));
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
