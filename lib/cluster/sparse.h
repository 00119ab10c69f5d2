/* Sparse matrices of float32, and their products with narrow dense ones. */
#ifndef ADIT_CLUSTER_SPARSE_H
#define ADIT_CLUSTER_SPARSE_H

#include "kernels/centroids.h"
#include "lib/base/array.h"

struct sparse {
    size_t rows;
    size_t columns;
    size_t *starts;
    uint32_t *indices;
    float *weights;
};

/* The first rows of sparse vectors, which keep the memory. */
static inline struct sparse sparse_view(const struct vectors *vectors, size_t rows)
{
    return (struct sparse){rows, vectors->terms, (size_t *)vectors->starts,
                           (uint32_t *)vectors->indices, vectors->weights};
}

/* Its indices ascend in each row. */
struct sparse sparse_transpose(const struct sparse *matrix);

/* A copy with at most so many entries in each row: the heaviest, and the first on ties. */
struct sparse sparse_heaviest(const struct sparse *matrix, size_t most);

/* out = matrix * right. Both are `width` wide, which is a multiple of PRODUCT_LANES. */
void sparse_multiply(const struct sparse *matrix, const float *right, size_t width, float *out);
/* Lists the places within a row, from 0: in their own order, or the heaviest entry's first. */
void sparse_order_row(const struct sparse *matrix, size_t row, bool by_weight, word_array *places);

void sparse_free(struct sparse *matrix);

#endif
