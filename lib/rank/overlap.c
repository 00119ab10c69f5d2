#include "lib/rank/overlap.h"

bool overlap_init(struct overlap *overlap, const struct schema *schema, double most)
{
    *overlap = (struct overlap){.most = most};
    if (!bicluster_sets_find(&overlap->sets, schema, "--max-overlap"))
        return false;
    overlap->row_count = schema->at[overlap->sets.rows]->labels->records.count;
    overlap->col_words = bits_words(schema->at[overlap->sets.cols]->labels->records.count);
    ALLOCATE(overlap->taken_by_row, overlap->row_count);
    return true;
}

static void count_shared_rows(struct overlap *overlap, const uint32_t *rows, size_t height)
{
    overlap->touched.count = 0;
    for (size_t i = 0; i < height; i++) {
        const index_array *taken_by_row = &overlap->taken_by_row[rows[i]];
        for (size_t k = 0; k < taken_by_row->count; k++)
            if (!overlap->shared.at[taken_by_row->at[k]]++)
                array_push(&overlap->touched, taken_by_row->at[k]);
    }
}

static bool overlaps_any(struct overlap *overlap, const uint64_t *cols, double cells)
{
    bool any = false;

    for (size_t i = 0; i < overlap->touched.count; i++) {
        size_t taken = overlap->touched.at[i];
        size_t shared_cols = 0;
        for (size_t w = 0; !any && w < overlap->col_words; w++)
            shared_cols += word_ones(cols[w] & overlap->cols.at[taken * overlap->col_words + w]);
        any |= (double)(shared_cols * overlap->shared.at[taken]) /
                   MIN(cells, overlap->cells.at[taken]) >
               overlap->most;
        overlap->shared.at[taken] = 0;
    }
    return any;
}

bool overlap_try_take(struct overlap *overlap, const struct batch *batch, size_t row)
{
    const struct column *rows = batch_column(batch, overlap->sets.rows);
    const struct column *cols = batch_column(batch, overlap->sets.cols);
    size_t height = column_size(rows, row);
    double cells = (double)(height * column_size(cols, row));
    uint64_t *bits = array_reserve(&overlap->cols, overlap->col_words);

    memset(bits, 0, overlap->col_words * sizeof *bits);
    for (size_t j = 0; j < column_size(cols, row); j++)
        bits_set(bits, column_indices(cols, row)[j]);
    count_shared_rows(overlap, column_indices(rows, row), height);
    if (overlaps_any(overlap, bits, cells))
        return false;

    for (size_t i = 0; i < height; i++)
        array_push(&overlap->taken_by_row[column_indices(rows, row)[i]],
                   (uint32_t)overlap->cells.count);
    overlap->cols.count += overlap->col_words;
    array_push(&overlap->cells, cells);
    array_push(&overlap->shared, 0);
    return true;
}

void overlap_free(struct overlap *overlap)
{
    for (size_t row = 0; row < overlap->row_count; row++)
        array_free(&overlap->taken_by_row[row]);
    free(overlap->taken_by_row);
    array_free(&overlap->cols);
    array_free(&overlap->cells);
    array_free(&overlap->shared);
    array_free(&overlap->touched);
}
