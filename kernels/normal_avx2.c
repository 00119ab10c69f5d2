#include <immintrin.h>
#include <math.h>

#include "kernels/normal.h"
#include "lib/base/simd.h"

/* One row of a tile. */
struct sums {
    __m256d first, second, third;
};

ALWAYS_INLINE void sums_add(struct sums *sums, const double *factor, struct sums row)
{
    __m256d spread = _mm256_broadcast_sd(factor);

    sums->first = _mm256_fmadd_pd(spread, row.first, sums->first);
    sums->second = _mm256_fmadd_pd(spread, row.second, sums->second);
    sums->third = _mm256_fmadd_pd(spread, row.third, sums->third);
}

ALWAYS_INLINE struct sums sums_load(const double *cells, size_t gap)
{
    return (struct sums){_mm256_loadu_pd(cells), _mm256_loadu_pd(cells + gap),
                         _mm256_loadu_pd(cells + 2 * gap)};
}

ALWAYS_INLINE void sums_add_to(double *cells, double sign, struct sums sums)
{
    struct sums total = sums_load(cells, STRIP);

    sums_add(&total, &sign, sums);
    _mm256_storeu_pd(cells, total.first);
    _mm256_storeu_pd(cells + STRIP, total.second);
    _mm256_storeu_pd(cells + 2 * STRIP, total.third);
}

void tile_add_avx2(double *tile, size_t stride, double sign, const double *left,
                   const double *right, size_t gap, size_t depth)
{
    struct sums a = {0}, b = {0}, c = {0}, d = {0};

    for (size_t i = 0; i < STRIP; i++) {
        __builtin_prefetch(tile + i * stride);
        __builtin_prefetch(tile + i * stride + TILE_WIDTH - 1);
    }
#pragma GCC unroll 4
    for (size_t at = 0; at < depth * STRIP; at += STRIP) {
        struct sums row = sums_load(right + at, gap);
        sums_add(&a, left + at, row);
        sums_add(&b, left + at + 1, row);
        sums_add(&c, left + at + 2, row);
        sums_add(&d, left + at + 3, row);
    }
    sums_add_to(tile, sign, a);
    sums_add_to(tile + stride, sign, b);
    sums_add_to(tile + 2 * stride, sign, c);
    sums_add_to(tile + 3 * stride, sign, d);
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
