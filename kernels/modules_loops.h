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

#pragma GCC unroll 2
    for (size_t k = 0; k < count; k++) {
        const uint8_t *column = block + (size_t)cols[k] * PARTNER_BLOCK;
#pragma GCC unroll 8
        for (size_t v = 0; v < COUNT_OF(sums); v++)
            sums[v] += *(const byte_vector *)(column + v * VECTOR_BYTES);
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < COUNT_OF(sums); v++)
        ((byte_vector *)counts)[v] = sums[v];
}

ALWAYS_INLINE void correlate(float *phis, const struct bit_rows *rows, size_t row, size_t block)
{
    size_t first = rows->starts[row], end = rows->starts[row + 1];
    float cols = (float)rows->cols, size = rows->sizes[row], scale = rows->scales[row];
    const float *sizes = rows->sizes + block, *scales = rows->scales + block;
    uint8_t counts[PARTNER_BLOCK];
    int32_t shared[PARTNER_BLOCK];

    for (size_t k = first; k == first || k < end; k += UINT8_MAX) {
        count_shared(counts, rows->blocks + block * rows->cols, rows->ones + k,
                     MIN(UINT8_MAX, end - k));
        for (size_t i = 0; i < PARTNER_BLOCK; i++)
            shared[i] = (k == first ? 0 : shared[i]) + counts[i];
    }
#pragma omp simd
    for (size_t i = 0; i < PARTNER_BLOCK; i++)
        phis[i] = bit_rows_phi(cols, (float)shared[i], size * sizes[i], scale * scales[i]);
}

void FORM(partners_find)(struct partner *partners, const struct bit_rows *rows, size_t block)
{
    size_t end = MIN(block + PARTNER_BLOCK, rows->count);
    float phis[PARTNER_BLOCK], best_phis[PARTNER_BLOCK] = {0};
    uint32_t hits[PARTNER_BLOCK], best_rows[PARTNER_BLOCK] = {0};

    for (uint32_t row = 0; row < end; row++) {
        correlate(phis, rows, row, block);
        if (row >= block)
            phis[row - block] = 0;
#pragma omp simd
        for (size_t i = 0; i < PARTNER_BLOCK; i++) {
            uint32_t better = -(uint32_t)(phis[i] > best_phis[i]);
            best_rows[i] = (row & better) | (best_rows[i] & ~better);
            best_phis[i] = MAX(phis[i], best_phis[i]);
        }
        size_t count = FORM(values_reaching)(hits, phis, 0, end - block, partners[row].phi);
        for (size_t k = 0; k < count; k++)
            partner_offer(&partners[row],
                          (struct partner){phis[hits[k]], (uint32_t)block + hits[k]});
    }
    for (size_t i = 0; i < end - block; i++)
        partner_offer(&partners[block + i], (struct partner){best_phis[i], best_rows[i]});
}
