#include "kernels/msr.h"

#include <math.h>

#include "lib/base/array.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"
#include "lib/base/simd.h"

enum { MAX_DECIMALS = 9 };

/* Gives up at the first value that does not fit. */
static bool convert_to_units(struct msr_matrix *matrix, double scale)
{
    size_t cells = matrix->rows * matrix->cols;

    for (size_t i = 0; i < cells; i++) {
        int64_t units;
        if (!number_scales_exactly(matrix->values[i], scale, &units) || units != (int32_t)units)
            return false;
        matrix->units[i] = (int32_t)units;
    }
    matrix->scale = scale;
    return true;
}

static void find_units(struct msr_matrix *matrix)
{
    matrix->units = memory_resize(NULL, matrix->rows * matrix->cols, sizeof *matrix->units);
    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++)
        if (convert_to_units(matrix, powers_of_ten[decimals]))
            return;
    free(matrix->units);
    matrix->units = NULL;
}

void msr_matrix_init(struct msr_matrix *matrix, const double *values, size_t rows, size_t cols)
{
    double largest = 0;

    *matrix = (struct msr_matrix){.values = values, .rows = rows, .cols = cols, .scale = 1};
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t col = 0; col < cols; col++)
            sum += fabs(values[row * cols + col]);
        if (isnan(sum) && !matrix->gaps)
            ALLOCATE(matrix->gaps, rows);
        if (isnan(sum))
            matrix->gaps[row] = true;
        else
            largest = MAX(largest, sum);
    }
    /* A residue is off by some 2^-50 of the values at most, and this is a million times that. */
    matrix->noise = largest * largest * 0x1p-60;
    if (!matrix->gaps)
        find_units(matrix);
}

void msr_matrix_free(struct msr_matrix *matrix)
{
    free(matrix->gaps);
    free(matrix->units);
}

struct residents msr_residents(const struct msr_matrix *matrix)
{
    struct residents residents = {{[MSR_VALUES] = matrix->values, [MSR_UNITS] = matrix->units},
                                  {0}};

    if (matrix->units)
        residents.bytes[MSR_UNITS] = matrix->rows * matrix->cols * sizeof *matrix->units;
    else
        residents.bytes[MSR_VALUES] = matrix->rows * matrix->cols * sizeof *matrix->values;
    return residents;
}

double msr_unit_allowance(const struct msr_job *job, const uint32_t *rows, size_t height,
                          size_t width)
{
    const struct msr_matrix *matrix = job->matrix;

    for (size_t i = 0; matrix->gaps && i < height; i++)
        if (matrix->gaps[rows[i]])
            return INFINITY;
    return msr_allowance(matrix, job->limit, height, width) * matrix->scale * matrix->scale;
}

struct mean {
    double sum;
    double count;
};

static void mean_add(struct mean *mean, double value)
{
    mean->sum += value;
    mean->count++;
}

double msr_by_definition(const struct msr_matrix *matrix, const uint32_t *rows, size_t height,
                         const uint32_t *cols, size_t width)
{
    struct mean *of_row = memory_zeroed(height + width, sizeof *of_row);
    struct mean *of_col = of_row + height;
    struct mean overall = {0};
    double origin = NAN; /* the first cell present, taken from all to keep their digits */
    double squares = 0;

    for (size_t i = 0; i < height; i++) {
        for (size_t j = 0; j < width; j++) {
            double value = matrix->values[rows[i] * matrix->cols + cols[j]];
            if (isnan(value))
                continue;
            origin = isnan(origin) ? value : origin;
            mean_add(&of_row[i], value - origin);
            mean_add(&of_col[j], value - origin);
        }
        overall.sum += of_row[i].sum;
        overall.count += of_row[i].count;
    }
    for (size_t k = 0; k < height + width; k++)
        of_row[k].sum /= MAX(of_row[k].count, 1);
    for (size_t i = 0; i < height; i++) {
        double row_effect = of_row[i].sum - overall.sum / overall.count;
        for (size_t j = 0; j < width; j++) {
            double value = matrix->values[rows[i] * matrix->cols + cols[j]];
            double residue = value - origin - row_effect - of_col[j].sum;
            squares += isnan(value) ? 0 : residue * residue;
        }
    }
    free(of_row);
    if (!overall.count)
        return NAN;
    /* A single row or column has no residue, whatever rounding left. */
    return height == 1 || width == 1 ? 0 : squares / overall.count;
}

double msr_pair_residue(const double *a, const double *b, const uint64_t *a_bits,
                        const uint64_t *b_bits, size_t words)
{
    double first = 0;
    double total = 0;
    double squares = 0;
    size_t width = 0;

    for (size_t w = 0; w < words; w++) {
        uint64_t both = a_bits[w] & b_bits[w];
        if (both && !width)
            first = a[w * 64 + word_first(both)] - b[w * 64 + word_first(both)];
        for (; both; both &= both - 1, width++) {
            size_t col = w * 64 + word_first(both);
            double d = a[col] - b[col] - first;
            total += d;
            squares += d * d;
        }
    }
    return width ? (squares - total * total / (double)width) / 2 : 0;
}

static double cell(const struct msr_matrix *matrix, size_t row, size_t col)
{
    return matrix->units ? matrix->units[row * matrix->cols + col]
                         : matrix->values[row * matrix->cols + col];
}

/* NaN if a cell is missing. `col_sums` has room for `width`. */
static double score_in_one_pass(const struct msr_job *job, const uint32_t *rows, size_t height,
                                const uint32_t *cols, size_t width, double *col_sums)
{
    const struct msr_matrix *matrix = job->matrix;
    double allowance = msr_unit_allowance(job, rows, height, width);
    struct msr_sums sums = {0};

    memset(col_sums, 0, width * sizeof *col_sums);
    for (size_t i = 0; i < height; i++) {
        double row_sum = 0;
        sums.col_squares = 0;
        for (size_t j = 0; j < width; j++) {
            double d = (cell(matrix, rows[i], cols[j]) - cell(matrix, rows[i], cols[0])) -
                       (cell(matrix, rows[0], cols[j]) - cell(matrix, rows[0], cols[0]));
            row_sum += d;
            col_sums[j] += d;
            sums.squares += d * d;
            sums.col_squares += col_sums[j] * col_sums[j];
        }
        sums.total += row_sum;
        sums.row_squares += row_sum * row_sum;
        double done = (double)i + 1;
        if (msr_scaled_residue(sums, done, (double)width) > allowance * done * (double)width)
            return INFINITY;
    }
    return msr_from_sums(sums, (double)height, (double)width, matrix->scale);
}

void msr_score_portable(const struct msr_job *job)
{
    double *col_sums = memory_zeroed(job->matrix->cols, sizeof *col_sums);

    for (size_t k = 0; k < job->count; k++) {
        const uint32_t *rows = job->rows.indices + job->rows.starts[k];
        const uint32_t *cols = job->cols.indices + job->cols.starts[k];
        size_t height = job->rows.starts[k + 1] - job->rows.starts[k];
        size_t width = job->cols.starts[k + 1] - job->cols.starts[k];
        double score =
            height && width ? score_in_one_pass(job, rows, height, cols, width, col_sums) : NAN;
        job->scores[k] =
            isnan(score) ? msr_by_definition(job->matrix, rows, height, cols, width) : score;
    }
    free(col_sums);
}

void msr_score(const struct msr_job *job)
{
    SIMD_PICK(msr_score)(job);
}
