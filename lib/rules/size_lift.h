/*
 * Lift among baskets of one size: c / sum(a_s b_s / N_s), over the sizes s. Large baskets hold
 * everything, which alone gives most rules a plain lift above 1.
 */
#ifndef ADIT_RULES_SIZE_LIFT_H
#define ADIT_RULES_SIZE_LIFT_H

#include "kernels/baskets.h"
#include "lib/rules/top_rules.h"

/* For each of the first `count` rules. It is NaN for 0 / 0. */
void size_lifts_find(const struct baskets *baskets, const struct top_rules *top, size_t count,
                     double *lifts);

#endif
