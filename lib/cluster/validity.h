/* How good a partition of unit vectors is: two indices by cosine, and its modularity. */
#ifndef ADIT_CLUSTER_VALIDITY_H
#define ADIT_CLUSTER_VALIDITY_H

#include "kernels/centroids.h"

struct validity {
    double ch; /* Calinski and Harabasz's: the higher the better */
    double db; /* Davies and Bouldin's: the lower the better */
};

/* From the sizes of k clusters, none empty, and the k x k products of their vector sums. */
struct validity validity_of(size_t k, const size_t *sizes, const double *products);

enum { NEIGHBOURS = 10 };

#define NO_NEIGHBOUR UINT32_MAX

/* The nearest among the first rows, which are a random sample. Each has a positive cosine. */
struct neighbours {
    size_t count;
    uint32_t (*nearest)[NEIGHBOURS];
};

void neighbours_find(struct neighbours *neighbours, const struct vectors *vectors);
void neighbours_free(struct neighbours *neighbours);

/* The share of the links that lie inside a cluster, less the share that chance would put there. */
double neighbours_modularity(const struct neighbours *neighbours, const label *labels, size_t k,
                             const size_t *sizes);

#endif
