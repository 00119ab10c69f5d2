/* The normal equations of the training and validation rows together. */
#ifndef ADIT_GMDH_POOLED_H
#define ADIT_GMDH_POOLED_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/equations.h"

/* The rows' weight. */
static inline double pooled_size(const struct equations *equations)
{
    return equations->parts[TRAINING].size + equations->parts[VALIDATION].size;
}

/* The mean of a term that is not yet standard. */
static inline double pooled_mean(const struct equations *equations, size_t term)
{
    return (equations->parts[TRAINING].sums[term] + equations->parts[VALIDATION].sums[term]) /
           pooled_size(equations);
}

/* The product of two standard terms, centred anew. The first one's rows must be at hand. */
static inline double pooled_product(const struct equations *equations, size_t term, size_t other)
{
    return equations->parts[TRAINING].rows[term][other] +
           equations->parts[VALIDATION].rows[term][other] -
           pooled_size(equations) * (equations->shifts[term] * equations->shifts[other]);
}

static inline double pooled_square(const struct equations *equations, size_t term)
{
    return equations->parts[TRAINING].squares[term] + equations->parts[VALIDATION].squares[term] -
           pooled_size(equations) * (equations->shifts[term] * equations->shifts[term]);
}

void pooled_factor(struct cholesky *factor, struct equations *equations, const index_array *terms);

/* Drops the terms that the factor found spanned, and factors the rest. */
void pooled_drop_spanned(struct cholesky *factor, struct equations *equations, index_array *terms);

/* The weights of the factor's terms in their fit to the target. The caller frees them. */
double *pooled_solve(const struct cholesky *factor, const struct equations *equations,
                     const index_array *terms);

#endif
