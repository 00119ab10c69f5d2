/*
 * The inner loop of every dense product: a tile of sums that stays in registers. The includer
 * defines REAL as float or double, and the instructions that it is built for set the vector's size.
 */
#ifndef ADIT_KERNELS_TILE_H
#define ADIT_KERNELS_TILE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/simd.h"

/* MULTIPLY_ADD(a, b, c) is a * b + c, for vectors. */
#if defined __AVX512F__
#include <immintrin.h>
#define VECTOR_BYTES 64
#define MULTIPLY_ADD _Generic((REAL)0, float : _mm512_fmadd_ps, double : _mm512_fmadd_pd)
#elif defined __AVX2__ && defined __FMA__
#include <immintrin.h>
#define VECTOR_BYTES 32
#define MULTIPLY_ADD _Generic((REAL)0, float : _mm256_fmadd_ps, double : _mm256_fmadd_pd)
#else
#define VECTOR_BYTES 16
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

typedef REAL real_vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL))));

enum {
    LANES = VECTOR_BYTES / sizeof(REAL),
    STRIP_CELLS = 32 / sizeof(REAL),
    MOST_ROWS = 8,
    MOST_VECTORS = 8,
};

/*
 * Both factors lie in strips of STRIP_CELLS rows of `left`, or columns of `right`, which are `gap`
 * cells apart. In a plain matrix, whose strips adjoin, `gap` is STRIP_CELLS.
 */
struct tile {
    size_t depth, gap;
    const REAL *left;
    size_t row_step, depth_step;
    const REAL *right;
    const size_t *right_rows; /* where each starts; if NULL, they are `depth_step` apart */
    REAL *out;
    size_t out_stride;
    REAL scale;
    bool add; /* to what `out` holds */
};

ALWAYS_INLINE real_vector vector_spread(REAL value)
{
    return value - (real_vector){0};
}

ALWAYS_INLINE real_vector vector_load(const REAL *row, size_t column, size_t gap)
{
    const REAL *cells = row + column / STRIP_CELLS * gap + column % STRIP_CELLS;

#if VECTOR_BYTES == 64
    if (!__builtin_constant_p(gap) || gap != STRIP_CELLS)
        return (real_vector)_mm512_insertf64x4(
            _mm512_castpd256_pd512(_mm256_loadu_pd((const double *)cells)),
            _mm256_loadu_pd((const double *)(cells + gap)), 1);
#endif
    return *(const real_vector *)cells;
}

/* Adds the products of one column of `left` and one row of `right` to the sums. */
ALWAYS_INLINE void tile_step(real_vector sums[][MOST_VECTORS], struct tile tile, size_t k,
                             size_t rows, size_t vectors)
{
    const REAL *left = tile.left + k * tile.depth_step;
    const REAL *right = tile.right + (tile.right_rows ? tile.right_rows[k] : k * tile.depth_step);
    real_vector row[MOST_VECTORS];

#pragma GCC unroll 8
    for (size_t v = 0; v < vectors; v++)
        row[v] = vector_load(right, v * LANES, tile.gap);
#pragma GCC unroll 8
    for (size_t i = 0; i < rows; i++) {
        REAL factor = left[i / STRIP_CELLS * tile.gap + i % STRIP_CELLS * tile.row_step];
#pragma GCC unroll 8
        for (size_t v = 0; v < vectors; v++)
            sums[i][v] = MULTIPLY_ADD(vector_spread(factor), row[v], sums[i][v]);
    }
}

/* Stores or adds scale * left * right. `rows` and `vectors` are constants, so the loops unroll. */
ALWAYS_INLINE void tile_multiply(struct tile tile, size_t rows, size_t vectors)
{
    real_vector sums[MOST_ROWS][MOST_VECTORS];

#pragma GCC unroll 24
    for (size_t at = 0; at < rows * vectors; at++) {
        __builtin_prefetch(tile.out + at / vectors * tile.out_stride + at % vectors * LANES);
        sums[at / vectors][at % vectors] = (real_vector){0};
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < tile.depth; k++)
        tile_step(sums, tile, k, rows, vectors);
#pragma GCC unroll 24
    for (size_t at = 0; at < rows * vectors; at++) {
        size_t i = at / vectors, v = at % vectors;
        real_vector *out = (real_vector *)(tile.out + i * tile.out_stride + v * LANES);
        real_vector earlier = tile.add ? *out : (real_vector){0};
        *out = MULTIPLY_ADD(vector_spread(tile.scale), sums[i][v], earlier);
    }
}

#endif
