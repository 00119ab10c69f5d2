#include "lib/gmdh/pooled.h"

void pooled_factor(struct cholesky *factor, struct equations *equations, const index_array *terms)
{
    equations_require(equations, terms->at, terms->count);
    cholesky_init(factor, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        for (size_t j = i; j < terms->count; j++)
            cholesky_row(factor, i)[j] = pooled_product(equations, terms->at[i], terms->at[j]);
    cholesky_factor(factor);
}

void pooled_drop_spanned(struct cholesky *factor, struct equations *equations, index_array *terms)
{
    for (;;) {
        terms->count = 0;
        for (size_t i = 0; i < factor->count; i++)
            if (!cholesky_is_spanned(factor, i))
                terms->at[terms->count++] = terms->at[i];
        if (terms->count == factor->count)
            return;
        cholesky_free(factor);
        pooled_factor(factor, equations, terms);
    }
}

double *pooled_solve(const struct cholesky *factor, const struct equations *equations,
                     const index_array *terms)
{
    double *weights = memory_zeroed(terms->count, sizeof *weights);

    for (size_t i = 0; i < terms->count; i++)
        weights[i] = pooled_product(equations, equations->count, terms->at[i]);
    cholesky_solve(factor, weights);
    return weights;
}
