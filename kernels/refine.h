/*
 * Local search. In random order, each row moves to the cluster where it adds most to the sum of
 * the lengths of the clusters' sums, and the sums follow at once. No cluster is emptied.
 */
#ifndef ADIT_KERNELS_REFINE_H
#define ADIT_KERNELS_REFINE_H

#include <math.h>

#include "kernels/refine_dense.h"
#include "lib/base/memory.h"
#include "lib/base/random.h"

/* A move must gain this share of a row's length, which rounding errors do not reach. */
#define LEAST_GAIN 1e-6F

/* By how much a length grows as its square does, in a form that does not cancel. */
static inline float length_change(float length, float more)
{
    return more / (length + sqrtf(MAX(length * length + more, 1)));
}

/* One thread's own. */
struct refiner {
    const struct vectors *vectors;
    struct centroids centroids;
    struct margin *margins; /* for each row; NULL if none is ever passed over */
    struct dense_clusters dense;
    uint32_t *blocks; /* of rows, in the order of the pass */
};

void refiner_init(struct refiner *refiner, const struct vectors *vectors, size_t k);
void refiner_free(struct refiner *refiner);

/* Leaves the sums in `centroids`. */
void refiner_sum(struct refiner *refiner, const label *labels);

/*
 * Stops after a pass that moves at most one row in a thousand. Leaves the sums in `centroids`, and
 * gives the sum of their lengths.
 */
double refine(struct refiner *refiner, label *labels, size_t passes, struct random *random);

/* For dense rows: whether the latest partition has a cluster with none. */
bool refiner_has_empty(const struct refiner *refiner);

/* For dense rows that are the first blocks of `all`: labels the others by where they add most. */
void refiner_extend(struct refiner *refiner, const struct vectors *all, label *labels);

#endif
