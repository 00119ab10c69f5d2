/* Random bit matrices, and what a pair of their rows seeds, worked out cell by cell. */
#ifndef ADIT_TESTS_RANDOM_BITS_H
#define ADIT_TESTS_RANDOM_BITS_H

#include "kernels/bit_matrix.h"
#include "lib/base/array.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

/* Rows are noisy copies of a few prototypes, so that covers are large and patterns repeat. */
static inline struct bit_matrix random_bit_matrix(size_t rows, size_t cols, double density)
{
    struct bit_matrix matrix;

    CHECK(bit_matrix_init(&matrix, rows, cols));
    for (size_t row = 0; row < rows; row++) {
        struct random own = random_start(cols, row);
        struct random prototype = random_start(rows, random_below(&own, 5));
        for (uint32_t col = 0; col < cols; col++)
            if ((random_uniform(&prototype) < density) != (random_below(&own, cols + 1) == 0))
                bit_matrix_set_row(&matrix, row, &col, 1);
    }
    return matrix;
}

static inline void naive_pattern(const struct bit_matrix *matrix, size_t a, size_t b,
                                 index_array *cols)
{
    cols->count = 0;
    for (uint32_t col = 0; col < matrix->cols; col++)
        if (bits_test(bit_matrix_row(matrix, a), col) && bits_test(bit_matrix_row(matrix, b), col))
            array_push(cols, col);
}

/* Appends to `rows`. */
static inline void naive_cover(const struct bit_matrix *matrix, const index_array *cols,
                               index_array *rows)
{
    for (uint32_t row = 0; row < matrix->rows; row++) {
        size_t held = 0;
        while (held < cols->count && bits_test(bit_matrix_row(matrix, row), cols->at[held]))
            held++;
        if (held == cols->count)
            array_push(rows, row);
    }
}

#endif
