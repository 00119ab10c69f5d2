/* Multiples of a sparse row of X, of which the rows of X'X are sums. */
#ifndef ADIT_KERNELS_SPARSE_ROW_H
#define ADIT_KERNELS_SPARSE_ROW_H

#include <stddef.h>
#include <stdint.h>

struct sparse_row {
    const uint32_t *columns;
    const double *values;
    size_t count;
};

enum { SPARSE_LANES = 4 };

/* Adds it, so many times, to dense sums. It rounds as the tile_add of the same form does. */
typedef void sparse_row_add_function(double *sums, double times, struct sparse_row row);

/* The same for several multiples, whose sums lie side by side. All forms give the same bits. */
typedef void sparse_row_add_lanes_function(double (*sums)[SPARSE_LANES],
                                           const double times[SPARSE_LANES], struct sparse_row row);

sparse_row_add_function sparse_row_add_portable, sparse_row_add_avx2;
sparse_row_add_lanes_function sparse_row_add_lanes_portable, sparse_row_add_lanes_avx2;

#endif
