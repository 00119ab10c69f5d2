/* The choice of the final terms, on the training and validation rows *pooled*. */
#ifndef ADIT_GMDH_POLISH_H
#define ADIT_GMDH_POLISH_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/equations.h"

/* The mean of a term that is not yet standard. */
double pooled_mean(const struct equations *equations, size_t term);

/* The product of two standard terms, centred anew. The first one's rows must be at hand. */
double pooled_product(const struct equations *equations, size_t term, size_t other);

void pooled_factor(struct cholesky *factor, struct equations *equations, const index_array *terms);

/* Drops the terms that the factor found spanned, and factors the rest. */
void pooled_drop_spanned(struct cholesky *factor, struct equations *equations, index_array *terms);

/*
 * Drops and adds terms while the extended BIC of Chen and Chen falls. The terms ascend, before and
 * after, so the forced ones come first; those stay.
 */
void polish(index_array *terms, struct equations *equations, size_t forced);

#endif
