/* How good a partition of unit vectors is, by cosine. */
#ifndef ADIT_CLUSTER_VALIDITY_H
#define ADIT_CLUSTER_VALIDITY_H

#include "kernels/centroids.h"

struct validity {
    double ch;  /* Calinski and Harabasz's: the higher the better */
    double db;  /* Davies and Bouldin's: the lower the better */
    double fit; /* I / n: the mean cosine between a row and its cluster's mean */
};

/* From the sizes of k clusters, none empty, and the k x k products of their vector sums. */
struct validity validity_of(size_t k, const size_t *sizes, const double *products);

/* The same for vectors that were rounded at this scale. */
struct validity validity_of_rounded(size_t k, const size_t *sizes, const int64_t *products,
                                    double scale);

#endif
