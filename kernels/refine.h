/*
 * Local search. In random order, each row moves to the cluster where it adds most to the sum of
 * the lengths of the clusters' sums, and the sums follow at once. No cluster is emptied.
 */
#ifndef ADIT_KERNELS_REFINE_H
#define ADIT_KERNELS_REFINE_H

#include "kernels/centroids.h"
#include "lib/base/random.h"

/* One thread's own. */
struct refiner {
    const struct vectors *vectors;
    struct centroids centroids;
    struct margin *margins; /* for each row */
    uint32_t *blocks;       /* of rows, in the order of the pass */
};

void refiner_init(struct refiner *refiner, const struct vectors *vectors, size_t k);
void refiner_free(struct refiner *refiner);

/* Stops after a pass that moves at most one row in a thousand. Leaves the sums in `centroids`. */
void refine(struct refiner *refiner, label *labels, size_t passes, struct random *random);

#endif
