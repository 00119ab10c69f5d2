/* The final model, and the passes over the rows that measure and refine it in double-double. */
#ifndef ADIT_GMDH_SOLUTION_H
#define ADIT_GMDH_SOLUTION_H

#include "kernels/residual.h"
#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/equations.h"

/* It gives the standardised target from products of the standardised inputs. */
struct solution {
    index_array terms;
    struct double_double *weights; /* the intercept follows the last */
    struct error_sums errors[PARTS];
    double largest_errors[PARTS];
};

/* Sets the weights from those of the standard terms, fitted to the training or the pooled rows. */
void solution_weigh(struct solution *solution, const struct equations *equations,
                    const double *weights, bool pooled);

bool solution_measure(struct solution *solution, const struct terms *terms, struct rows *rows);

/* Corrects the weights until they settle, and leaves their errors. The factor is the pooled one. */
bool solution_refine(struct solution *solution, const struct equations *equations,
                     const struct cholesky *factor, const struct terms *terms, struct rows *rows);
void solution_free(struct solution *solution);

#endif
