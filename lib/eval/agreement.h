/*
 * How well clusters agree with classes. Each measure is 1 at best, and needs a record or more.
 * Records without a cluster are in none for F, and are one more cluster for the other two.
 */
#ifndef ADIT_EVAL_AGREEMENT_H
#define ADIT_EVAL_AGREEMENT_H

#include "lib/eval/contingency.h"

/* The sum over classes of n_c / n times the greatest 2 n_ck / (n_c + n_k). */
double agreement_f_measure(const struct contingency *table);

/* Mutual information, over the arithmetic mean of the two entropies. */
double agreement_nmi(const struct contingency *table);

/* Hubert and Arabie's adjusted Rand index. */
double agreement_ari(const struct contingency *table);

#endif
