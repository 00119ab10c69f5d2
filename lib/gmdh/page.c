/* A page's rows: their weights, and their cells a block at a time. */
#include "lib/gmdh/rows.h"

__extension__ const double block_of_ones[FACTOR_ROWS] = {[0 ... FACTOR_ROWS - 1] = 1};

const double *block_gather(struct row_block block, const double *column, double *room)
{
    if (block.count && block.rows[block.count - 1] - block.rows[0] == block.count - 1)
        return column + block.rows[0];
    for (size_t i = 0; i < block.count; i++)
        room[i] = column[block.rows[i]];
    return room;
}

const double *block_roots(struct row_block block, double *room)
{
    return block.page->roots.count ? block_gather(block, block.page->roots.at, room)
                                   : block_of_ones;
}

void page_list_fitted(const struct page *page, index_array *rows)
{
    const index_array *a = &page->parts[TRAINING], *b = &page->parts[VALIDATION];
    uint32_t *out = array_resize(rows, a->count + b->count);

    for (size_t i = 0, k = 0; i + k < rows->count;)
        *out++ = k == b->count || (i < a->count && a->at[i] < b->at[k]) ? a->at[i++] : b->at[k++];
}

bool page_has_gap(const struct page *page, const index_array *sources, size_t row)
{
    for (size_t i = 0; i < sources->count; i++)
        if (isnan(page_cells(page, sources->at[i])[row]))
            return true;
    return false;
}

/* A holdout row's target may be negative, but its weight is never used then. */
void page_weigh(struct page *page, const struct weighting *weighting)
{
    bool by_gaps = weighting->sources.count;
    bool by_target = weighting->per_target != 0;
    double *roots = array_resize(&page->roots, by_gaps || by_target ? page->count : 0);

    for (size_t row = 0; row < page->roots.count; row++) {
        double weight =
            by_target ? fabs(page_cells(page, TARGET_SOURCE)[row]) * weighting->per_target : 1;
        if (by_gaps)
            weight *=
                page_has_gap(page, &weighting->sources, row) ? weighting->gap : weighting->complete;
        roots[row] = sqrt(weight);
    }
}

void page_free(struct page *page)
{
    free(page->cells);
    free(page->logs);
    array_free(&page->roots);
    for (size_t part = 0; part < PARTS; part++)
        array_free(&page->parts[part]);
}
