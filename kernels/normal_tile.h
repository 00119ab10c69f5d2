/* A tile of tile.h over the strips of a panel. */
#ifndef ADIT_KERNELS_NORMAL_TILE_H
#define ADIT_KERNELS_NORMAL_TILE_H

#include "kernels/normal.h"

#define REAL double
#include "kernels/tile.h"

_Static_assert((int)STRIP == (int)STRIP_CELLS, "a panel's strips are a tile's");

/* As a tile_add_function, for so many rows and columns, which are constants. */
ALWAYS_INLINE void strips_add(double *out, size_t stride, double sign, const double *left,
                              const double *right, size_t gap, size_t depth, size_t rows,
                              size_t columns)
{
    struct tile tile = {.depth = depth,
                        .gap = gap,
                        .left = left,
                        .row_step = 1,
                        .depth_step = STRIP,
                        .right = right,
                        .out = out,
                        .out_stride = stride,
                        .scale = sign,
                        .add = true};

    tile_multiply(tile, rows, columns / LANES);
}

#endif
