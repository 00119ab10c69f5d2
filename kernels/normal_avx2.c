#include <math.h>

#include "kernels/normal_tile.h"

void tile_add_avx2(double *tile, size_t stride, double sign, const double *left,
                   const double *right, size_t gap, size_t depth)
{
    strips_add(tile, stride, sign, left, right, gap, depth, STRIP, TILE_WIDTH);
}

/* Four vectors at a time, so that the sum is seldom loaded and stored. */
void vectors_add_avx2(double *sum, const double *const *vectors, const double *weights,
                      size_t count, size_t width)
{
    for (; count >= 4; count -= 4, vectors += 4, weights += 4) {
        const double *a = vectors[0], *b = vectors[1], *c = vectors[2], *d = vectors[3];
        double wa = weights[0], wb = weights[1], wc = weights[2], wd = weights[3];
#pragma omp simd
        for (size_t j = 0; j < width; j++)
            sum[j] = fma(wd, d[j], fma(wc, c[j], fma(wb, b[j], fma(wa, a[j], sum[j]))));
    }
    for (size_t i = 0; i < count; i++) {
        const double *vector = vectors[i];
        double weight = weights[i];
#pragma omp simd
        for (size_t j = 0; j < width; j++)
            sum[j] = fma(weight, vector[j], sum[j]);
    }
}
