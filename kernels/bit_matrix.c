#include "kernels/bit_matrix.h"

#include "lib/base/memory.h"

bool bit_matrix_init(struct bit_matrix *matrix, size_t rows, size_t cols)
{
    *matrix = (struct bit_matrix){
        .rows = rows,
        .cols = cols,
        .words = MAX(bits_words(cols), 1),
        .bands = divide_up(rows, BAND_ROWS),
    };
    if (!memory_check_fits((double)rows * (double)cols / 4, "the bit matrix"))
        return false;
    matrix->by_row = memory_aligned(rows * matrix->words, sizeof(uint64_t));
    matrix->by_band = memory_aligned(matrix->bands * cols * BAND_WORDS, sizeof(uint64_t));
    return true;
}

void bit_matrix_set_row(struct bit_matrix *matrix, size_t row, const uint32_t *ones, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bits_set(matrix->by_row + row * matrix->words, ones[i]);
        bits_set(bit_matrix_strip(matrix, row / BAND_ROWS, ones[i]), row % BAND_ROWS);
    }
}

void bit_matrix_free(struct bit_matrix *matrix)
{
    free(matrix->by_row);
    free(matrix->by_band);
}
