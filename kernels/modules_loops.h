/* The loops of modules.h that the compiler vectorises. FORM(name) names them for the includer. */
#include "kernels/modules.h"
#include "lib/base/memory.h"
#include "lib/base/simd.h"

/* Adds to `shared` over at most UINT8_MAX columns. */
ALWAYS_INLINE void count_shared(int32_t *shared, const uint8_t *block, const uint32_t *cols,
                                size_t count)
{
    uint8_t sums[PARTNER_BLOCK] = {0};

    for (size_t k = 0; k < count; k++)
#pragma omp simd
        for (size_t i = 0; i < PARTNER_BLOCK; i++)
            sums[i] += block[(size_t)cols[k] * PARTNER_BLOCK + i];
    for (size_t i = 0; i < PARTNER_BLOCK; i++)
        shared[i] += sums[i];
}

/* phi = (cols * shared - ones * other's ones) / sqrt(ones * zeros * other's ones * its zeros). */
ALWAYS_INLINE void offer_block(struct partner *best, const struct bit_rows *rows, size_t row,
                               size_t block)
{
    int32_t shared[PARTNER_BLOCK] = {0};
    float phis[PARTNER_BLOCK];
    float cols = (float)rows->cols * rows->scales[row];
    float size = rows->sizes[row] * rows->scales[row];
    int better = 0;

    for (size_t k = rows->starts[row]; k < rows->starts[row + 1]; k += UINT8_MAX)
        count_shared(shared, rows->blocks + block * rows->cols, rows->ones + k,
                     MIN(UINT8_MAX, rows->starts[row + 1] - k));
    for (size_t i = 0; i < PARTNER_BLOCK; i++) {
        phis[i] =
            (cols * (float)shared[i] - size * rows->sizes[block + i]) * rows->scales[block + i];
        better |= -(phis[i] > best->phi);
    }
    for (size_t i = 0; better && i < PARTNER_BLOCK; i++)
        if (phis[i] > best->phi && block + i != row)
            *best = (struct partner){phis[i], (uint32_t)(block + i)};
}

void FORM(partners_find)(struct partner *partners, const struct bit_rows *rows, size_t first,
                         size_t end)
{
    for (size_t row = first; row < end; row++)
        partners[row] = (struct partner){0};
    for (size_t block = 0; block < rows->count; block += PARTNER_BLOCK)
        for (size_t row = first; row < end; row++)
            offer_block(&partners[row], rows, row, block);
}
