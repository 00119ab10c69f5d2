/* How well normal clusters, which share one variance for each column, describe standardized rows.
 */
#ifndef ADIT_CLUSTER_LIKELIHOOD_H
#define ADIT_CLUSTER_LIKELIHOOD_H

#include "lib/cluster/unit_rows.h"

/*
 * The mean log-likelihood of the first n rows with their labels, less a price for the K means of d
 * columns. With v_j a column's variance inside the clusters, and p_k their shares of the rows:
 *
 *     -1/2 sum of ln(v_j + 0.01)  +  sum of p_k ln p_k  -  0.1 ln K  -  K d ln n / 4n
 *
 * Cutting an evenly spread column gains in the first term just what it loses in the second.
 */
double likelihood_of(const struct unit_rows *rows, size_t n, size_t k, const label *labels);

#endif
