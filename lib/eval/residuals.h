/* How far predicted numbers lie from the true ones. */
#ifndef ADIT_EVAL_RESIDUALS_H
#define ADIT_EVAL_RESIDUALS_H

#include <stddef.h>

/* Starts zeroed. The sums are wide, so that no square of a double overflows. */
struct residuals {
    size_t count;
    long double origin; /* the first true value, which is taken off all of them */
    long double mean;
    long double scatter; /* the squares of the true values about their mean */
    long double squared;
    long double absolute;
};

/* All of the numbers are finite. */
void residuals_add(struct residuals *residuals, const double *truths, const double *predictions,
                   size_t count);

double residuals_rmse(const struct residuals *residuals);
double residuals_mae(const struct residuals *residuals);

/* Where the truth never varies, it is 1 if all predictions are right, and else 0. */
double residuals_r2(const struct residuals *residuals);

#endif
