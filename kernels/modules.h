/* The loops of the search for modules that are not products: pairing bit rows, and thresholds. */
#ifndef ADIT_KERNELS_MODULES_H
#define ADIT_KERNELS_MODULES_H

#include "kernels/device.h"

enum { PARTNER_BLOCK = 128 };

/*
 * Rows of bits, held two ways. Adding up the columns in which one row has ones, a byte for each
 * bit, counts what it shares with a whole block of others.
 */
struct bit_rows {
    size_t count, cols;
    const size_t *starts; /* of each row's list of ones, and the end of the last */
    const uint32_t *ones;
    const uint8_t *blocks; /* for each block of rows and each column, PARTNER_BLOCK bytes */
    const float *sizes;    /* how many ones, to the end of the last block */
    const float *scales;   /* 1 / sqrt(ones * zeros), likewise */
};

static inline size_t bit_rows_place(size_t cols, size_t row, size_t col)
{
    return (row / PARTNER_BLOCK * cols + col) * PARTNER_BLOCK + row % PARTNER_BLOCK;
}

/* The correlation of two rows, given the products of their sizes and of their scales. */
HOST_AND_DEVICE float bit_rows_phi(float cols, float shared, float sizes, float scales)
{
    return (cols * shared - sizes) * scales;
}

/* The row that another correlates with best. A zeroed one stands for none. */
struct partner {
    float phi;
    uint32_t row;
};

/* Ties go to the lower row, so the order of offers does not matter. */
HOST_AND_DEVICE void partner_offer(struct partner *best, struct partner offer)
{
    if (offer.phi > best->phi || (offer.phi == best->phi && offer.row < best->row))
        *best = offer;
}

/*
 * Pairs the block that starts at row `block` with itself and with all earlier rows, and offers each
 * pair to both of its rows. The work goes by the ones of the earlier rows, so put the fewest first.
 */
typedef void partners_find_function(struct partner *partners, const struct bit_rows *rows,
                                    size_t block);

/* Lists the places from `first` to `end` - 1 whose values reach the cutoff, and counts them. There
 * must be room for them all. */
typedef size_t values_reaching_function(uint32_t *places, const float *values, size_t first,
                                        size_t end, float cutoff);

partners_find_function partners_find_portable, partners_find_avx2;
values_reaching_function values_reaching_portable, values_reaching_avx2;

/* On the GPUs, every row is paired with all the others. */
struct partners_job {
    const struct bit_rows *rows;
    struct partner *partners;
};

enum { BIT_ROW_STARTS, BIT_ROW_ONES, BIT_ROW_BLOCKS, BIT_ROW_SIZES, BIT_ROW_SCALES };
struct residents partners_residents(const struct bit_rows *rows);

bool partners_find_gpu(struct devices *devices, const void *job, struct fence *fence);

#endif
