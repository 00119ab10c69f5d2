/* Sums the sets of columns that the seeds of a round have reached, on the CPU or on the GPUs. */
#ifndef ADIT_MODULES_SUMS_H
#define ADIT_MODULES_SUMS_H

#include "kernels/line_sums.h"
#include "kernels/multiplier.h"
#include "lib/modules/zscores.h"

/* For one search, during which z must not change. */
struct set_sums {
    const struct zscores *z;
    struct summed_matrix matrix;
    struct multiplier *multiplier;
    float *room;
    float *of_set[MOST_SETS]; /* the results, each with a cell for each row of z */
};

/* Gives z to the multiplier's GPUs, if it has any. */
void set_sums_init(struct set_sums *sums, const struct zscores *z, struct multiplier *multiplier);

/* Of at most MOST_SETS sets, on all threads. */
void set_sums_compute(struct set_sums *sums, const index_array *const *sets, size_t count);

void set_sums_free(struct set_sums *sums);

#endif
