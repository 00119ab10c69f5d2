/* The training rows with a byte for each cell, from which small trees, rules and boosting learn. */
#ifndef ADIT_TREE_BINNED_TABLE_H
#define ADIT_TREE_BINNED_TABLE_H

#include "kernels/histogram.h"
#include "lib/kinds/forest/apply.h"
#include "lib/tree/training_set.h"

struct binned_column {
    enum feature_kind kind;
    uint32_t size;    /* how many bins it has, with that of missing values */
    uint8_t *bins;    /* for each row, or if it is sparse for each of `rows` */
    uint32_t place;   /* of a dense one, in a row of `cells` */
    index_array rows; /* of a sparse one: those that are not 0, ascending */
    uint8_t zero;     /* and the bin of the others */
};

struct binned_table {
    size_t rows;
    size_t classes;
    const uint32_t *labels;
    const double *weights;         /* NULL if all are 1 */
    struct binned_column *columns; /* one for each of the set's features */
    size_t column_count;
    index_array varying; /* the columns that may offer a test */
    const struct training_set *set;

    /* The same bins row by row, as in struct histogram_source. */
    uint8_t *cells;
    size_t width;
    size_t *starts;
    uint32_t *entries;
};

/*
 * Bins a set that was read but not coded, and frees its values. The set must outlive the table, and
 * both the table and the features must be freed even if this fails.
 */
bool binned_table_init(struct binned_table *table, struct binned_features *features,
                       struct training_set *set);
void binned_table_free(struct binned_table *table);

static inline double binned_weight(const struct binned_table *table, size_t row)
{
    return table->weights ? table->weights[row] : 1;
}

/* How many of some ascending indices are less than `bound`. */
size_t indices_below(const index_array *indices, size_t bound);

/* The bins of `count` rows from `first` on. Those of a sparse column are written to `room`. */
const uint8_t *binned_column_read(const struct binned_column *column, size_t first, size_t count,
                                  uint8_t *room);

/* Rows from `first` on. */
struct table_block {
    struct bin_block base;
    const struct binned_table *table;
    size_t first;
};

static inline size_t binned_table_blocks(const struct binned_table *table)
{
    return divide_up(table->rows, BLOCK_ROWS);
}

struct table_block binned_table_block(const struct binned_table *table, size_t index);

/* Where some columns have their bins in a histogram. A zeroed one is empty. */
struct histogram_layout {
    const uint32_t *columns;
    size_t column_count;
    size_t size; /* in bins, with some to spare at the end */
    struct histogram_source source;
    index_array offsets; /* for each of the table's columns */
    ARRAY(struct histogram_column) dense;
};

/* `columns` must outlive its use. */
void histogram_layout_set(struct histogram_layout *layout, const struct binned_table *table,
                          const uint32_t *columns, size_t count);
void histogram_layout_free(struct histogram_layout *layout);

/* A histogram lacks a sparse column's zeros. This adds them, given the total of each lane. */
static inline void histogram_add_zeros(uint64_t *bins, size_t lanes,
                                       const struct binned_column *column, const uint64_t *totals)
{
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t rest = totals[lane];
        for (size_t bin = 0; bin < column->size; bin++)
            rest -= bins[bin * lanes + lane];
        bins[column->zero * lanes + lane] += rest;
    }
}

/*
 * Makes a whole test of a cut. `order` has the `count` bins that a node saw, of which the first
 * `passed` pass. A number's threshold goes midway between those on either side of the cut. Other
 * values and gaps pass if `unseen_pass`.
 */
struct bin_set test_of_cut(enum feature_kind kind, const uint8_t *order, size_t count,
                           size_t passed, bool unseen_pass);

#endif
