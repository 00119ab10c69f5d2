/* Tells a model from one that only fits noise, which is then dropped for the base rate. */
#ifndef ADIT_TREE_CHANCE_H
#define ADIT_TREE_CHANCE_H

#include "lib/tree/binned_table.h"

/* By so much, in nats, a model must do better than chance. */
#define LEAST_EVIDENCE 3.0

/* What the best of the table's columns gains by chance, beyond one column. */
static inline double chance_of_columns(const struct binned_table *table)
{
    return log((double)table->varying.count);
}

/*
 * What a test gains by chance beyond two classes, if it parts the share s of the cases from the
 * rest. With v = s(1 - s), a class of c cases adds about cv ln(1 + 1/cv) up to a limit, and a small
 * one 1.2 v/c more. The sum varies by its square root, of which two are allowed for.
 */
static inline double chance_of_classes(const double *weights, size_t classes, double share)
{
    const double limit = 0.58;
    double variance = share * (1 - share);
    double sum = -2 * M_LN2;

    for (size_t k = 0; k < classes; k++) {
        double own = weights[k] * variance;
        if (own > 0)
            sum += fmin(own * log1p(1 / own), limit) + 1.2 * variance / fmax(weights[k], 1);
    }
    return sum > 0 ? sum + 2 * sqrt(sum) : 0;
}

#endif
