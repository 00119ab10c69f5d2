/* Makes new partitions of `vectors` into `k` clusters. */
#ifndef ADIT_CLUSTER_BREED_H
#define ADIT_CLUSTER_BREED_H

#include "kernels/centroids.h"
#include "lib/base/random.h"

struct mating {
    const struct vectors *vectors;
    size_t k;
    const label *mother;
    const label *father;
    label *child;
    struct random *random;
};

/* Random clusters of equal size. It needs no parents. */
void breed_from_nothing(const struct mating *mating);

/* The paper's: crossover at four points, nine times in ten, and one mutation on average. */
void breed_by_crossover(const struct mating *mating);

/*
 * For local search to follow. The father's clusters are first matched to the mother's. Half of the
 * children then have one cluster dissolved and another split, which no single moves could do.
 */
void breed_by_matching(const struct mating *mating);

#endif
