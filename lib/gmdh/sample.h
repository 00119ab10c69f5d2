/* Fitted rows of some sources, held in memory: all of them, or as many as a bound allows. */
#ifndef ADIT_GMDH_SAMPLE_H
#define ADIT_GMDH_SAMPLE_H

#include "lib/gmdh/inputs.h"

/* Its rows are shuffled, so any run of them is a sample too. A zeroed one is empty. */
struct sample {
    struct rows rows; /* one page, all of it training rows */
    struct page *page;
    size_t count;
    index_array sources; /* ascending, from the target */
};

/*
 * Fills an empty sample with rows that a hash of their places picks, and with the sources of the
 * list and of the weighting.
 */
bool sample_take(struct sample *sample, struct rows *rows, const index_array *sources);

/* Gives each of these sources that has no fill its median. */
void sample_find_fills(const struct sample *sample, struct formula *formula,
                       const index_array *sources);

/* Some consecutive rows of a sample, as one of their own. It must not be moved or freed. */
struct subsample {
    struct sample sample;
    struct page page;
};

void sample_narrow(struct subsample *part, const struct sample *whole, size_t first, size_t count);

/* Works out the logarithms of all sources that have them, once. */
void sample_keep_logs(struct sample *sample, const struct formula *formula);
void sample_free(struct sample *sample);

static inline size_t sample_blocks(const struct sample *sample)
{
    return divide_up(sample->count, FACTOR_ROWS);
}

static inline struct row_block sample_block(const struct sample *sample, size_t index)
{
    return block_of(sample->page, sample->page->parts[TRAINING].at, sample->count,
                    index * FACTOR_ROWS);
}

static inline double sample_weight(const struct sample *sample, size_t row)
{
    const real_array *roots = &sample->page->roots;

    return roots->count ? roots->at[row] * roots->at[row] : 1;
}

/* A cell, or the source's fill. */
static inline double filled_cell(const struct formula_source *source, double cell)
{
    return isnan(cell) ? source->fill : cell;
}

#endif
