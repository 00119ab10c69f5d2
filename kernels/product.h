/* The dense product of float32 matrices. Its inner loop, tile.h, also serves normal.h. */
#ifndef ADIT_KERNELS_PRODUCT_H
#define ADIT_KERNELS_PRODUCT_H

#include <stdint.h>

#include "kernels/device.h"
#include "lib/base/memory.h"

/* The rows of `right` and of `out` are read and written in whole cache lines. */
enum { PRODUCT_LANES = CACHE_LINE / sizeof(float) };

/* The cells that a row of so many columns must have room for. */
static inline size_t product_padded(size_t columns)
{
    return divide_up(columns, PRODUCT_LANES) * PRODUCT_LANES;
}

/*
 * out = left * right, where left is rows x depth and right is depth x columns.
 *
 * A cell is summed in order of depth, in bands of PRODUCT_BAND terms that each start from zero. So
 * it depends on its own row and column alone, not on the shape or the threads. AVX2 and AVX-512
 * give the same bits; the portable form differs only in that it rounds each term before adding it.
 */
struct product {
    size_t rows, depth, columns;

    /* Cell (i, k) is left[i * row_step + k * depth_step]. Swapping the steps transposes it. */
    const float *left;
    size_t row_step, depth_step;

    /* Row k starts at right[k * right_stride], or for a sparse left, at picks[k] strides. */
    const float *right;
    size_t right_stride;
    const uint32_t *picks;

    float *out;
    size_t out_stride;
};

enum { PRODUCT_BAND = 256 };

/* Uses all threads, unless it is called from a job of team_for. */
void product_compute(const struct product *product);

/* For a factor that lies in resident 0, `kept` is the host's copy of that array, and else NULL. */
struct product_job {
    const struct product *whole;
    const float *left_kept, *right_kept;
};

/* Gives a product_job the bits that product_compute would on this host. See multiplier.h. */
bool product_gpu(struct devices *devices, const void *job, struct fence *fence);

/* The inner loops, in each of their forms: the whole of a product, on one thread. */
typedef void product_block_function(const struct product *block);

product_block_function product_block_portable, product_block_avx2, product_block_avx512;

#endif
