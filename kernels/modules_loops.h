/* The pairing of modules.h. The includer defines FORM(name), which names it, and VECTOR_BYTES. */
#include "kernels/modules.h"
#include "lib/base/memory.h"
#include "lib/base/simd.h"

typedef uint8_t byte_vector __attribute__((vector_size(VECTOR_BYTES), aligned(1)));

/* Counts over at most UINT8_MAX columns. */
ALWAYS_INLINE void count_shared(uint8_t *counts, const uint8_t *block, const uint32_t *cols,
                                size_t count)
{
    byte_vector sums[PARTNER_BLOCK / VECTOR_BYTES] = {0};

    for (size_t k = 0; k < count; k++)
#pragma GCC unroll 8
        for (size_t v = 0; v < COUNT_OF(sums); v++)
            sums[v] += ((const byte_vector *)(block + (size_t)cols[k] * PARTNER_BLOCK))[v];
#pragma GCC unroll 8
    for (size_t v = 0; v < COUNT_OF(sums); v++)
        ((byte_vector *)counts)[v] = sums[v];
}

/* phi = (cols * shared - ones * other's ones) / sqrt(ones * zeros * other's ones * its zeros). */
ALWAYS_INLINE void offer_block(struct partner *best, const struct bit_rows *rows, size_t row,
                               size_t block)
{
    uint8_t counts[PARTNER_BLOCK];
    int32_t shared[PARTNER_BLOCK];
    float phis[PARTNER_BLOCK];
    float cols = (float)rows->cols * rows->scales[row];
    float size = rows->sizes[row] * rows->scales[row];
    int better = 0;

    size_t first = rows->starts[row], end = rows->starts[row + 1];
    for (size_t k = first; k == first || k < end; k += UINT8_MAX) {
        count_shared(counts, rows->blocks + block * rows->cols, rows->ones + k,
                     MIN(UINT8_MAX, end - k));
        for (size_t i = 0; i < PARTNER_BLOCK; i++)
            shared[i] = (k == first ? 0 : shared[i]) + counts[i];
    }
#pragma omp simd reduction(| : better)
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
