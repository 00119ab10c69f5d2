/*
 * What the local searches of sparse and of dense rows share. A row is passed over while its margin,
 * as a share of what it adds to its own cluster, is more than the shares by which that cluster and
 * the next best have changed since, plus some of the change in the others. It is a guess: in so
 * many dimensions true bounds spare no work.
 */
#ifndef ADIT_KERNELS_MARGINS_H
#define ADIT_KERNELS_MARGINS_H

#include <math.h>

#include "kernels/centroids.h"
#include "lib/base/memory.h"

/* A move must gain this share of a row's length, which rounding errors do not reach. */
#define LEAST_GAIN 1e-6F

/* By how much a length grows as its square does, in a form that does not cancel. */
static inline float length_change(float length, float more)
{
    return more / (length + sqrtf(MAX(length * length + more, 1)));
}

struct margin {
    float share; /* less the drift since it was measured; at 0 the row is due */
    label next_best;
};

static inline struct margin margin_of(float loss, float gain, size_t next_best)
{
    return (struct margin){loss > 0 ? 1 - gain / loss : 0, (label)next_best};
}

/* By how much the latest pass changed each cluster. Gives the greatest. */
static inline float take_drifts(size_t *changes, const size_t *sizes, size_t k, float *drifts)
{
    float greatest = 0;

    for (size_t c = 0; c < k; c++) {
        drifts[c] = (float)changes[c] / (float)(sizes[c] + 1);
        greatest = MAX(greatest, drifts[c]);
        changes[c] = 0;
    }
    return greatest;
}

/* Says whether the row is now due. */
static inline bool margin_drift(struct margin *margin, const float *drifts, label own, float others)
{
    margin->share -= drifts[own] + drifts[margin->next_best] + others;
    return margin->share <= 0;
}

#endif
