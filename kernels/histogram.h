/*
 * Sums over the rows that fall in each bin. A sum is one word that packs two integers, so a cell
 * costs one addition, and no sum depends on the order of the rows or on the threads.
 */
#ifndef ADIT_KERNELS_HISTOGRAM_H
#define ADIT_KERNELS_HISTOGRAM_H

#include "kernels/bins.h"

/* A row, and what it adds. Each bin has so many `lanes` of words, such as one for each class. */
struct row_word {
    uint32_t row;
    uint16_t lane;
    uint16_t class; /* for the caller, whom it spares a look at a distant table */
    uint64_t word;
};

struct histogram_column {
    uint32_t place;  /* of its byte in a row */
    uint32_t offset; /* of its first bin in the histogram */
};

/* A table's bins, row by row, and those of its columns that the histogram has. */
struct histogram_source {
    const uint8_t *cells;
    size_t width;
    const struct histogram_column *columns;
    size_t column_count;

    /* Row i also has the sparse entries from starts[i] to starts[i + 1], each column * BINS + bin.
     */
    const size_t *starts; /* NULL if there are none */
    const uint32_t *entries;
    const uint32_t *offsets; /* for each column that an entry may name */
};

void histogram_fill(uint64_t *histogram, size_t lanes, const struct histogram_source *source,
                    const struct row_word *rows, size_t count);

/* Puts first the rows whose bin passes, and counts them. Each part keeps its order. */
size_t rows_partition(struct row_word *rows, struct row_word *spare, size_t count,
                      const uint8_t *bins, const struct bin_set *passing);

#endif
