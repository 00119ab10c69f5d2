#include "lib/gmdh/pooled.h"

double pooled_size(const struct equations *equations)
{
    return equations->parts[TRAINING].size + equations->parts[VALIDATION].size;
}

double pooled_mean(const struct equations *equations, size_t term)
{
    return (equations->parts[TRAINING].sums[term] + equations->parts[VALIDATION].sums[term]) /
           pooled_size(equations);
}

/* How far pooling moves a standard term's mean. */
static double shift(const struct equations *equations, size_t term)
{
    return (pooled_mean(equations, term) - equations->means[term]) * equations->units[term];
}

double pooled_product(const struct equations *equations, size_t term, size_t other)
{
    return equations->parts[TRAINING].rows[term][other] +
           equations->parts[VALIDATION].rows[term][other] -
           pooled_size(equations) * (shift(equations, term) * shift(equations, other));
}

double pooled_square(const struct equations *equations, size_t term)
{
    return equations->parts[TRAINING].squares[term] + equations->parts[VALIDATION].squares[term] -
           pooled_size(equations) * (shift(equations, term) * shift(equations, term));
}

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
