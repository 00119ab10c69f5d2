/*
 * Local search. In random order, each row moves to the cluster where it adds most to the sum of
 * the lengths of the clusters' sums, and the sums follow at once. No cluster is emptied.
 */
#ifndef ADIT_KERNELS_REFINE_H
#define ADIT_KERNELS_REFINE_H

#include "kernels/refine_dense.h"

/* One thread's own. Dense rows use `dense`, and sparse ones the rest. */
struct refiner {
    const struct vectors *vectors;
    struct dense_search dense;
    struct centroids centroids;
    struct margin *margins; /* for each row */
    uint32_t *blocks;       /* of rows, in the order of the pass */
};

void refiner_init(struct refiner *refiner, const struct vectors *vectors, size_t k);
void refiner_free(struct refiner *refiner);

/* Stops after a pass that moves at most one row in a thousand. Gives the sum of the sums' lengths.
 */
double refine(struct refiner *refiner, label *labels, size_t passes, struct random *random);

/* The same, and saves the state. `parent` is NULL, or came from here and has many of its labels. */
void refine_partition(struct refiner *refiner, struct partition *partition,
                      const struct partition *parent, size_t passes, struct random *random);

/* Makes the sums alone. */
void refiner_sum(struct refiner *refiner, label *labels);

/* The k x k products of the latest sums. Those that `parent` has too may be copied from it. */
void refiner_multiply(const struct refiner *refiner, const struct partition *parent,
                      int64_t *products);

#endif
