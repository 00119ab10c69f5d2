/* The two indices of a partition of unit vectors, by cosine. */
#ifndef ADIT_CLUSTER_VALIDITY_H
#define ADIT_CLUSTER_VALIDITY_H

#include <stddef.h>

struct validity {
    double ch; /* Calinski and Harabasz's: the higher the better */
    double db; /* Davies and Bouldin's: the lower the better */
};

/* From the sizes of k clusters, none empty, and the k x k products of their vector sums. */
struct validity validity_of(size_t k, const size_t *sizes, const double *products);

#endif
