/* Judges a partition by how well it keeps documents with their nearest neighbours. */
#ifndef ADIT_CLUSTER_NEIGHBOURS_H
#define ADIT_CLUSTER_NEIGHBOURS_H

#include "kernels/centroids.h"

enum { NEIGHBOURS = 10 };

#define NO_NEIGHBOUR UINT32_MAX

/* Of the first rows, which are a random sample. A neighbour has a positive cosine. */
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
