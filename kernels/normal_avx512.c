/* Each cell is summed in the order of tile_add_avx2, so the two give the same bits. */
#include <immintrin.h>

#include "kernels/normal.h"
#include "lib/base/simd.h"

enum { LANES = 8, ROWS = 2 * STRIP, VECTORS = 2 * TILE_WIDTH / LANES };

/* One row of two strips. */
ALWAYS_INLINE __m512d load_pair(const double *cells, size_t gap)
{
    return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(cells)),
                              _mm256_loadu_pd(cells + gap), 1);
}

void four_tiles_add_avx512(double *tile, size_t stride, double sign, const double *left,
                           const double *right, size_t gap, size_t depth)
{
    __m512d sums[ROWS][VECTORS];

#pragma GCC unroll 8
    for (size_t i = 0; i < ROWS; i++) {
#pragma GCC unroll 3
        for (size_t v = 0; v < VECTORS; v++) {
            __builtin_prefetch(tile + i * stride + v * LANES);
            sums[i][v] = _mm512_setzero_pd();
        }
    }
    for (size_t at = 0; at < depth * STRIP; at += STRIP) {
        __m512d row[VECTORS] = {load_pair(right + at, gap), load_pair(right + 2 * gap + at, gap),
                                load_pair(right + 4 * gap + at, gap)};
#pragma GCC unroll 8
        for (size_t i = 0; i < ROWS; i++) {
            __m512d factor = _mm512_set1_pd(left[i / STRIP * gap + at + i % STRIP]);
#pragma GCC unroll 3
            for (size_t v = 0; v < VECTORS; v++)
                sums[i][v] = _mm512_fmadd_pd(factor, row[v], sums[i][v]);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < ROWS; i++) {
#pragma GCC unroll 3
        for (size_t v = 0; v < VECTORS; v++) {
            double *cells = tile + i * stride + v * LANES;
            _mm512_storeu_pd(
                cells, _mm512_fmadd_pd(_mm512_set1_pd(sign), sums[i][v], _mm512_loadu_pd(cells)));
        }
    }
}
