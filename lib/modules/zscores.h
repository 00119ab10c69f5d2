/* The matrix z that is searched: each row has mean 0 and variance 1, or is all zeros. */
#ifndef ADIT_MODULES_ZSCORES_H
#define ADIT_MODULES_ZSCORES_H

#include "lib/features/matrix.h"
#include "lib/modules/module.h"

/* The most directions that can be taken out of the rows. */
enum { MOST_DIRECTIONS = 8, MOST_TERMS = 1 + MOST_DIRECTIONS };

/*
 * The rows of z, or its columns. A sparse z is its entries plus a few terms, each of them a column
 * times a row. The first term is each row's z of a zero, times a row of ones. Only its rows
 * have the entries.
 */
struct lines {
    size_t count, length;
    size_t stride; /* the length, padded for kernels/product.h */
    float *cells;  /* `stride` for each line, or the entries */
    void *block;   /* that holds them */

    size_t *starts; /* NULL unless these are sparse rows */
    uint32_t *indices;
    float *terms; /* each term's half that is as long as a line, `stride` apart */
};

struct zscores {
    struct lines rows, cols;
    size_t terms;
    size_t freedom;    /* of a row's residuals about two means */
    float *deviations; /* of the rows, before they were standardized */
    float *skews;      /* of the rows, if they are mostly zeros as in single cells; or NULL */
};

/* Makes room for these columns, which ascend, of a matrix. */
void zscores_init(struct zscores *z, const struct table *matrix, const index_array *cols);

/* Fills it with the same values. If `seed` is not NULL, it shuffles each row. */
void zscores_load(struct zscores *z, const struct table *matrix, const index_array *cols,
                  const size_t *seed);

/* Takes the levels' columns out of every row, zeroes the profiles' rows, and scales them anew. */
void zscores_remove(struct zscores *z, const module_array *modules);

/* Copies the rows, which have changed, into the columns. */
void zscores_transpose(struct zscores *z);

void zscores_free(struct zscores *z);

/* The weighted sum of some rows, or of all the columns. `sum` takes a stride. */
void zscores_sum_rows(const struct zscores *z, const index_array *rows, const float *weights,
                      float *sum);
void zscores_sum_cols(const struct zscores *z, const float *weights, float *sum);

/* The weighted sum of some cells of each of these lines' terms. NULL weights are ones. */
void lines_sum_terms(const struct lines *lines, size_t terms, const index_array *picks,
                     const float *weights, float *totals);

/* For work on the rows in parallel: calls `job` for the rows from `first` to `end` - 1. */
void rows_for(size_t rows, void (*job)(void *context, size_t first, size_t end), void *context);

#endif
