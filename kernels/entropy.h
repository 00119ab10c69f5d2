/*
 * Rough entropies of fractional weights, by which cuts are shortlisted. phi(x) is x log2 x, and a
 * cut's S is the phis of its two sides less those of each class on each side. A phi is off by less
 * than 2^-22 x, and the forms may differ within that.
 */
#ifndef ADIT_KERNELS_ENTROPY_H
#define ADIT_KERNELS_ENTROPY_H

#include <stddef.h>

/* For each i, phi(below[i]) + phi(all[i] - below[i]). */
typedef void parted_phis_function(double *phis, const double *below, const double *all,
                                  size_t count);

/* Runs of sorted cases. Each array has a number for the start of every one, and one for the end. */
struct stretches {
    size_t count;
    size_t classes;
    double *below;        /* an array for each class: its weight below */
    double *low;          /* the weight below */
    double *rough;        /* S */
    double *fall;         /* how much less S can be within the stretch */
    double *slope, *phis; /* scratch */
};

/* Fills in `rough` and `fall`, given the weight of each class and their sum. */
typedef void stretches_bound_function(const struct stretches *stretches, const double *weights,
                                      double total);

parted_phis_function parted_phis_portable, parted_phis_avx2;
stretches_bound_function stretches_bound_portable, stretches_bound_avx2;

#endif
