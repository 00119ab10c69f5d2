/* The inner loops of line_sums.h. FORM(name) names them for the includer. */
#include "kernels/line_sums.h"
#include "kernels/product.h"

#define REAL float
#include "kernels/tile.h"

/* Sets are summed in groups of so many, and so many vectors of each moment fill the registers. */
enum { GROUP_SETS = 16, MOMENTS = 3, MOMENT_VECTORS = VECTOR_BYTES == 64 ? 8 : 4 };

/* Adds `cell` to the lanes of the vector that starts at set `first`, if they are members. */
ALWAYS_INLINE real_vector add_to_members(real_vector sums, float cell, uint64_t members,
                                         size_t first)
{
#if VECTOR_BYTES == 64
    return _mm512_mask_add_ps(sums, (__mmask16)(members >> first), sums, vector_spread(cell));
#else
    typedef int32_t mask_vector __attribute__((vector_size(VECTOR_BYTES)));
    mask_vector bits;

    for (size_t lane = 0; lane < LANES; lane++)
        bits[lane] = (int32_t)(1U << (first % 32 + lane));
    mask_vector chosen = ((int32_t)(members >> first / 32 * 32) & bits) == bits;
    return sums + (real_vector)(chosen & (mask_vector)vector_spread(cell));
#endif
}

ALWAYS_INLINE void add_row(const struct sets_job *job, size_t row, size_t groups)
{
    const struct summed_matrix *matrix = job->matrix;
    size_t vectors = groups * GROUP_SETS / LANES;
    float cells[MOST_SETS] = {0};
    real_vector sums[MOST_SETS / LANES];

    for (size_t s = 0; s < job->count; s++)
        cells[s] = job->sums[s * matrix->stride + row];
#pragma GCC unroll 16
    for (size_t v = 0; v < vectors; v++)
        sums[v] = *(real_vector *)(cells + v * LANES);
    for (size_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
        uint64_t members = job->members[matrix->indices[k]];
#pragma GCC unroll 16
        for (size_t v = 0; v < vectors; v++)
            sums[v] = add_to_members(sums[v], matrix->cells[k], members, v * LANES);
    }
#pragma GCC unroll 16
    for (size_t v = 0; v < vectors; v++)
        *(real_vector *)(cells + v * LANES) = sums[v];
    for (size_t s = 0; s < job->count; s++)
        job->sums[s * matrix->stride + row] = cells[s];
}

void FORM(sets_add_entries)(const struct sets_job *job, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++) {
        if (job->count <= GROUP_SETS)
            add_row(job, row, 1);
        else if (job->count <= 2 * GROUP_SETS)
            add_row(job, row, 2);
        else
            add_row(job, row, MOST_SETS / GROUP_SETS);
    }
}

/* One band of the picks, in so many vectors from `column` on. */
ALWAYS_INLINE void sum_moment_tile(const struct moments_job *job, size_t band, size_t column,
                                   size_t vectors)
{
    real_vector sums[MOMENTS][MOMENT_VECTORS] = {0};

    for (size_t k = band; k < MIN(band + PRODUCT_BAND, job->count); k++) {
        const float *cells = job->cells + job->picks[k] * job->stride + column;
        real_vector first = vector_spread(job->weights[k]);
        real_vector second = vector_spread(job->weights[job->count + k]);
#pragma GCC unroll 8
        for (size_t v = 0; v < vectors; v++) {
            real_vector cell = *(const real_vector *)(cells + v * LANES);
            __builtin_prefetch(cells + (vectors + v) * LANES, 0, 2);
            sums[0][v] = MULTIPLY_ADD(first, cell, sums[0][v]);
            sums[1][v] = MULTIPLY_ADD(second, cell, sums[1][v]);
            sums[2][v] += cell * cell;
        }
    }
#pragma GCC unroll 24
    for (size_t at = 0; at < MOMENTS * vectors; at++) {
        size_t moment = at / vectors, v = at % vectors;
        real_vector *out = (real_vector *)(job->sums + moment * job->stride + column + v * LANES);
        *out = sums[moment][v] + (band ? *out : (real_vector){0});
    }
}

void FORM(moments_sum)(const struct moments_job *job)
{
    size_t columns = product_padded(job->length), wide = MOMENT_VECTORS * LANES;

    for (size_t band = 0; !band || band < job->count; band += PRODUCT_BAND) {
        size_t column = 0;
        for (; column + wide <= columns; column += wide)
            sum_moment_tile(job, band, column, MOMENT_VECTORS);
        for (; column < columns; column += LANES)
            sum_moment_tile(job, band, column, 1);
    }
}
