/* The values of the terms in one part's rows, where most are 0, as products of indicators are. */
#ifndef ADIT_GMDH_SPARSE_TERMS_H
#define ADIT_GMDH_SPARSE_TERMS_H

#include "lib/gmdh/terms.h"

/* Its indices ascend. */
struct sparse_vector {
    index_array indices;
    real_array values;
};

/* It has each value twice, times the root of its row's weight. A zeroed one is empty. */
struct sparse_terms {
    struct sparse_vector *columns; /* for each term, the target and the constant */
    size_t count;
    size_t rows;
    size_t *starts; /* of each row in `by_row` */
    struct sparse_vector by_row;
};

/* The memory for so many values that are not 0. */
static inline double sparse_terms_bytes(double values)
{
    return 2 * (sizeof(uint32_t) + sizeof(double)) * values;
}

bool sparse_terms_form(struct sparse_terms parts[FITTED_PARTS], const struct terms *terms,
                       struct rows *rows);

double sparse_terms_product(const struct sparse_terms *part, size_t term, size_t other);

/* Adds a term's products with all terms. */
void sparse_terms_add_products(const struct sparse_terms *part, size_t term, double *products);
void sparse_terms_free(struct sparse_terms *part);

#endif
