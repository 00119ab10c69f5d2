/* Vectors of unit length, sparse or dense. */
#ifndef ADIT_CLUSTER_UNIT_ROWS_H
#define ADIT_CLUSTER_UNIT_ROWS_H

#include "kernels/centroids.h"

struct unit_rows {
    size_t count;
    size_t terms;
    size_t *starts;
    uint32_t *indices; /* NULL if they are dense */
    double *values;
};

/* The term of `values[i]`, which lies in that row. */
static inline size_t unit_rows_term(const struct unit_rows *rows, size_t row, size_t i)
{
    return rows->indices ? rows->indices[i] : i - rows->starts[row];
}

/* All zeros. */
struct unit_rows unit_rows_create_dense(size_t count, size_t terms);

/* Each leaves a row of zeros as it is. */
void unit_rows_normalize(struct unit_rows *rows);

/* For dense rows: scales them to unit length, subtracts their mean, and scales them again. */
void unit_rows_centre(struct unit_rows *rows);

/* A copy with no topics: the entries are dealt out anew, each with its term. */
struct unit_rows unit_rows_shuffle(const struct unit_rows *rows);

/* The form that the kernels take. Sparse rows must outlive it. */
void unit_rows_round(const struct unit_rows *rows, struct vectors *vectors);
void unit_rows_free(struct unit_rows *rows);

#endif
