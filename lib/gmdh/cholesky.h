/* Cholesky's factor U, with U'U = M, of a matrix that may be singular. */
#ifndef ADIT_GMDH_CHOLESKY_H
#define ADIT_GMDH_CHOLESKY_H

#include <stdbool.h>
#include <stddef.h>

struct cholesky {
    size_t count;
    size_t stride;
    double *cells;
    double *unexplained; /* the share of each column's square that the earlier ones leave */
    void *memory;
};

/* Makes room for M, whose upper triangle the caller fills in. */
void cholesky_init(struct cholesky *cholesky, size_t count);
void cholesky_free(struct cholesky *cholesky);

static inline double *cholesky_row(const struct cholesky *cholesky, size_t row)
{
    return cholesky->cells + row * cholesky->stride;
}

/* Turns M into U. A column that the earlier ones all but span gets a row of zeros. */
void cholesky_factor(struct cholesky *cholesky);

static inline bool cholesky_is_spanned(const struct cholesky *cholesky, size_t column)
{
    return cholesky_row(cholesky, column)[column] == 0;
}

/* Solves U'x = b in place, so that x'x = b' inv(M) b. */
void cholesky_substitute_forward(const struct cholesky *cholesky, double *vector);

/* Solves M x = b in place, with 0 for the spanned columns. */
void cholesky_solve(const struct cholesky *cholesky, double *vector);

/* Gives inv(M), row by row. */
double *cholesky_invert(const struct cholesky *cholesky);

/* The weights with which the columns before a spanned one make it. */
void cholesky_explain(const struct cholesky *cholesky, size_t column, double *weights);

#endif
