/* The normal equations of the training and validation rows together. */
#ifndef ADIT_GMDH_POOLED_H
#define ADIT_GMDH_POOLED_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/equations.h"

/* The rows' weight. */
double pooled_size(const struct equations *equations);

/* The mean of a term that is not yet standard. */
double pooled_mean(const struct equations *equations, size_t term);

/* The product of two standard terms, centred anew. The first one's rows must be at hand. */
double pooled_product(const struct equations *equations, size_t term, size_t other);
double pooled_square(const struct equations *equations, size_t term);

void pooled_factor(struct cholesky *factor, struct equations *equations, const index_array *terms);

/* Drops the terms that the factor found spanned, and factors the rest. */
void pooled_drop_spanned(struct cholesky *factor, struct equations *equations, index_array *terms);

#endif
