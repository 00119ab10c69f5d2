/* A 0/1 matrix held both ways: by rows to form patterns, by columns to find who contains them. */
#ifndef ADIT_KERNELS_BIT_MATRIX_H
#define ADIT_KERNELS_BIT_MATRIX_H

#include "lib/base/bits.h"

/* A strip is one column's bits for a band of rows: a cache line. */
enum { BAND_WORDS = 8, BAND_ROWS = 64 * BAND_WORDS };

struct bit_matrix {
    size_t rows;
    size_t cols;
    size_t words; /* in a row */
    size_t bands;
    uint64_t *by_row;
    uint64_t *by_band; /* for each band, each column's strip */
};

/* Starts as all zeros. Fails if it would not fit in memory. */
bool bit_matrix_init(struct bit_matrix *matrix, size_t rows, size_t cols);
void bit_matrix_set_row(struct bit_matrix *matrix, size_t row, const uint32_t *ones, size_t count);
void bit_matrix_free(struct bit_matrix *matrix);

static inline const uint64_t *bit_matrix_row(const struct bit_matrix *matrix, size_t row)
{
    return matrix->by_row + row * matrix->words;
}

static inline uint64_t *bit_matrix_strip(const struct bit_matrix *matrix, size_t band, size_t col)
{
    return matrix->by_band + (band * matrix->cols + col) * BAND_WORDS;
}

/* Word `w` of the bitset that holds every row. */
static inline uint64_t bit_matrix_all_rows(const struct bit_matrix *matrix, size_t w)
{
    if (w * 64 >= matrix->rows)
        return 0;
    return matrix->rows - w * 64 >= 64 ? UINT64_MAX : ((uint64_t)1 << matrix->rows % 64) - 1;
}

#endif
