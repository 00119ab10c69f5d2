#include "kernels/normal_tile.h"

void four_tiles_add_avx512(double *tile, size_t stride, double sign, const double *left,
                           const double *right, size_t gap, size_t depth)
{
    strips_add(tile, stride, sign, left, right, gap, depth, 2 * STRIP, 2 * TILE_WIDTH);
}
