/* What the MSR kernels need to know of a matrix, worked out once. */
#include "kernels/msr.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"

enum { MAX_DECIMALS = 9, PARALLEL_CELLS = 1 << 20 };

static bool convert_row(struct msr_matrix *matrix, size_t row, double scale)
{
    for (size_t i = row * matrix->cols, end = i + matrix->cols; i < end; i++) {
        int64_t units;
        if (!number_scales_exactly(matrix->values[i], scale, &units) ||
            llabs(units) >= MSR_MAX_UNITS)
            return false;
        matrix->units[i] = (int32_t)units;
    }
    return true;
}

static void find_units(struct msr_matrix *matrix)
{
    matrix->units = memory_resize(NULL, matrix->rows * matrix->cols, sizeof *matrix->units);
    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
        bool fits = true;
#pragma omp parallel for reduction(&& : fits) if (matrix->rows * matrix->cols > PARALLEL_CELLS)
        for (size_t row = 0; row < matrix->rows; row++)
            fits = fits && convert_row(matrix, row, powers_of_ten[decimals]);
        if (fits) {
            matrix->scale = powers_of_ten[decimals];
            return;
        }
    }
    free(matrix->units);
    matrix->units = NULL;
}

/* Marks the rows that vary more than the average, if they hold far more than their share. */
static void find_restless(struct msr_matrix *matrix, const double *variances)
{
    uint64_t *restless = memory_zeroed(bits_words(matrix->rows), sizeof *restless);
    double total = 0;
    double excess = 0;

    for (size_t row = 0; row < matrix->rows; row++)
        total += isnan(variances[row]) ? 0 : variances[row];
    for (size_t row = 0; row < matrix->rows; row++) {
        double above = variances[row] - total / (double)matrix->rows;
        if (above > 0) {
            bits_set(restless, row);
            excess += above;
        }
    }
    if (excess > total / 5)
        matrix->restless = restless;
    else
        free(restless);
}

void msr_matrix_init(struct msr_matrix *matrix, const double *values, size_t rows, size_t cols)
{
    double *variances = memory_zeroed(rows, sizeof *variances);
    double largest = 0;

    *matrix = (struct msr_matrix){.values = values, .rows = rows, .cols = cols, .scale = 1};
#pragma omp parallel for reduction(max : largest) if (rows * cols > PARALLEL_CELLS)
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        double squares = 0;
        for (size_t i = row * cols; i < (row + 1) * cols; i++) {
            sum += values[i];
            squares += values[i] * values[i];
        }
        variances[row] = isinf(squares) ? 0 : squares - sum * sum / (double)MAX(cols, 1);
        largest = fmax(largest, squares);
    }
    for (size_t row = 0; row < rows; row++) {
        if (isnan(variances[row]) && !matrix->gaps)
            ALLOCATE(matrix->gaps, rows);
        if (isnan(variances[row]))
            matrix->gaps[row] = true;
    }
    /* A residue is off by some 2^-50 of the values at most, and this is a million times that. */
    matrix->noise = largest * 0x1p-60;
    find_restless(matrix, variances);
    if (!matrix->gaps)
        find_units(matrix);
    free(variances);
}

void msr_matrix_free(struct msr_matrix *matrix)
{
    free(matrix->gaps);
    free(matrix->units);
    free(matrix->restless);
}

struct residents msr_residents(const struct msr_matrix *matrix)
{
    struct residents residents =
        matrix->bits ? cover_residents(matrix->bits) : (struct residents){0};

    residents.data[MSR_VALUES] = matrix->values;
    residents.data[MSR_UNITS] = matrix->units;
    if (matrix->units)
        residents.bytes[MSR_UNITS] = matrix->rows * matrix->cols * sizeof *matrix->units;
    else
        residents.bytes[MSR_VALUES] = matrix->rows * matrix->cols * sizeof *matrix->values;
    return residents;
}
