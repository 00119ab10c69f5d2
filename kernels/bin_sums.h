/* Sums over the bins of several columns, from which follows the gain of a term at any knot. */
#ifndef ADIT_KERNELS_BIN_SUMS_H
#define ADIT_KERNELS_BIN_SUMS_H

#include <stddef.h>
#include <stdint.h>

struct binned_cell {
    float x;
    uint32_t bin; /* the columns share one numbering */
};

/*
 * Of w*p*p for a parent p, and of w*p*r for the residual r, each times powers of x. It fills a
 * cache line, and each half is one vector.
 */
struct bin_sums {
    double pp, pr, rows, unused;
    double ppx, prx, ppxx, spare;
};

/* A row in which the parent is not 0. */
struct parent_row {
    double pp, pr;
    const struct binned_cell *cells;
};

/* The sums start on a cache line. */
typedef void bin_sums_add_function(struct bin_sums *sums, const struct parent_row *rows,
                                   size_t count, size_t columns);

bin_sums_add_function bin_sums_add_portable, bin_sums_add_avx2;

#endif
