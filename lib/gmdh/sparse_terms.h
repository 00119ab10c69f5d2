/* The values of the terms in some rows, where most are 0, as indicators and their products are. */
#ifndef ADIT_GMDH_SPARSE_TERMS_H
#define ADIT_GMDH_SPARSE_TERMS_H

#include "kernels/sparse_row.h"
#include "lib/gmdh/terms.h"

/* Its indices ascend. */
struct sparse_vector {
    index_array indices;
    real_array values;
};

/* It has each value twice, times the root of its row's weight. */
struct sparse_terms {
    const struct terms *terms;
    struct sparse_vector *columns; /* for each term, the target and the constant */
    size_t count;
    size_t rows;
    size_array starts; /* of each row in `by_row` */
    struct sparse_vector by_row;

    index_array sources;              /* whose indicators the terms have */
    struct indicated_rows *indicated; /* for each of the sources' own inputs */
    size_t inputs;
};

/* The memory for so many values that are not 0. */
static inline double sparse_terms_bytes(double values)
{
    return 2 * (sizeof(uint32_t) + sizeof(double)) * values;
}

/* About what share of the values in the fitted rows is not 0. */
double terms_density(const struct terms *terms);

/* It starts with no rows. A zeroed one can be freed too. */
void sparse_terms_init(struct sparse_terms *part, const struct terms *terms);
void sparse_terms_clear(struct sparse_terms *part);
void sparse_terms_free(struct sparse_terms *part);

/* Adds any number of fitted rows. The products below need sparse_terms_transpose after the last. */
void sparse_terms_add_rows(struct sparse_terms *part, struct pass *pass, struct row_block rows);
void sparse_terms_transpose(struct sparse_terms *part);

double sparse_terms_product(const struct sparse_terms *part, size_t term, size_t other);

/* Writes the products of up to SPARSE_LANES terms with all, each to its place among `products`. */
void sparse_terms_multiply(const struct sparse_terms *part, const uint32_t *terms, size_t count,
                           double *const *products);

/* Adds X'X to a matrix's upper triangle, with the same bits as a normal_update of these rows. */
void sparse_terms_add_normal(const struct sparse_terms *part, double *matrix, size_t stride);

#endif
