/*
 * Sums of chosen lines of a float32 matrix, for the search for modules. Every form adds a cell's
 * terms in the order of product.h, and gives the bits that it would.
 */
#ifndef ADIT_KERNELS_LINE_SUMS_H
#define ADIT_KERNELS_LINE_SUMS_H

#include "kernels/device.h"

/* A dense matrix by columns, or a sparse one by rows. */
struct summed_matrix {
    size_t rows, cols;
    size_t stride; /* between dense columns, terms and sums; padded for product.h */
    const float *cells;

    /* A sparse column is its entries, added to a weighted sum of these few dense terms. */
    const size_t *starts; /* NULL if it is dense */
    const uint32_t *indices;
    const float *terms;
    size_t term_count;
};

enum { MOST_SETS = 64 };

/* The sum of each of several sets of columns. One pass over the matrix serves them all. */
struct sets_job {
    const struct summed_matrix *matrix;
    size_t count;

    /* If it is dense, set s is from cols[starts[s]] up to the next. */
    size_t starts[MOST_SETS + 1];
    const uint32_t *cols;

    /* If it is sparse, bit s of a column's word says whether it is in set s. */
    const uint64_t *members;
    const float *weights; /* `term_count` for each set */

    float *sums;
};

/* On all threads. */
void sets_sum(const struct sets_job *job);

/* A dense matrix is resident 0, where product_gpu finds it too. */
enum { SUMMED_CELLS, SUMMED_STARTS, SUMMED_INDICES, SUMMED_TERMS };
struct residents sets_residents(const struct summed_matrix *matrix);

/* `job` is a struct sets_job. */
bool sets_sum_gpu(struct devices *devices, const void *job, struct fence *fence);

/* Three sums of some dense lines: by each of two rows of weights, and of their squares. */
struct moments_job {
    const float *cells;
    size_t length, stride; /* of the lines, and of the sums */
    const uint32_t *picks;
    size_t count;
    const float *weights;
    float *sums;
};

void moments_sum(const struct moments_job *job);

/* The inner loops. The first adds the entries of these rows of a sparse matrix to the sums. */
typedef void sets_add_entries_function(const struct sets_job *job, size_t first, size_t end);
typedef void moments_sum_function(const struct moments_job *job);

sets_add_entries_function sets_add_entries_portable, sets_add_entries_avx2, sets_add_entries_avx512;
moments_sum_function moments_sum_portable, moments_sum_avx2, moments_sum_avx512;

#endif
