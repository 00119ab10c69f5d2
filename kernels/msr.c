#include "kernels/msr.h"

#include <math.h>

#include "lib/base/array.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"
#include "lib/base/simd.h"

enum { MAX_DECIMALS = 9, PARALLEL_CELLS = 1 << 20 };

static bool convert_row(struct msr_matrix *matrix, size_t row, double scale)
{
    for (size_t i = row * matrix->cols, end = i + matrix->cols; i < end; i++) {
        int64_t fixed;
        if (!number_scales_exactly(matrix->values[i], scale, &fixed) ||
            llabs(fixed) >= MSR_MAX_FIXED)
            return false;
        matrix->fixed[i] = (int32_t)fixed;
    }
    return true;
}

static void find_fixed_point(struct msr_matrix *matrix)
{
    matrix->fixed = memory_resize(NULL, matrix->rows * matrix->cols, sizeof *matrix->fixed);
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
    free(matrix->fixed);
    matrix->fixed = NULL;
}

/* Marks the rows that vary more than the average, if they hold far more than their share. */
static void find_high_variance(struct msr_matrix *matrix, const double *variances)
{
    uint64_t *high_variance = memory_zeroed(bits_words(matrix->rows), sizeof *high_variance);
    double total = 0;
    double excess = 0;

    for (size_t row = 0; row < matrix->rows; row++)
        total += isnan(variances[row]) ? 0 : variances[row];
    for (size_t row = 0; row < matrix->rows; row++) {
        double above = variances[row] - total / (double)matrix->rows;
        if (above > 0) {
            bits_set(high_variance, row);
            excess += above;
        }
    }
    if (excess > total / 5)
        matrix->high_variance = high_variance;
    else
        free(high_variance);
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
        if (isnan(variances[row]) && !matrix->incomplete)
            ALLOCATE(matrix->incomplete, rows);
        if (isnan(variances[row]))
            matrix->incomplete[row] = true;
    }
    /* A residue is off by some 2^-50 of the values at most, and this is a million times that. */
    matrix->rounding = largest * 0x1p-60;
    find_high_variance(matrix, variances);
    if (!matrix->incomplete)
        find_fixed_point(matrix);
    free(variances);
}

void msr_matrix_free(struct msr_matrix *matrix)
{
    free(matrix->incomplete);
    free(matrix->fixed);
    free(matrix->high_variance);
}

struct residents msr_residents(const struct msr_matrix *matrix)
{
    struct residents residents =
        matrix->bits ? cover_residents(matrix->bits) : (struct residents){0};

    residents.data[MSR_VALUES] = matrix->values;
    residents.data[MSR_FIXED] = matrix->fixed;
    if (matrix->fixed)
        residents.bytes[MSR_FIXED] = matrix->rows * matrix->cols * sizeof *matrix->fixed;
    else
        residents.bytes[MSR_VALUES] = matrix->rows * matrix->cols * sizeof *matrix->values;
    return residents;
}

double msr_job_bound(const struct msr_job *job, const uint32_t *rows, size_t height, size_t width)
{
    const struct msr_matrix *matrix = job->matrix;

    for (size_t i = 0; matrix->incomplete && i < height; i++)
        if (matrix->incomplete[rows[i]])
            return INFINITY;
    return msr_bound(matrix, job->limit, height, width) * matrix->scale * matrix->scale;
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
    if (overall.count == 0)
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
    return matrix->fixed ? matrix->fixed[row * matrix->cols + col]
                         : matrix->values[row * matrix->cols + col];
}

/* NaN if a cell is missing, or digits are lost. `col_sums` has room for `width`. */
static double score_in_one_pass(const struct msr_job *job, const uint32_t *rows, size_t height,
                                const uint32_t *cols, size_t width, double *col_sums)
{
    const struct msr_matrix *matrix = job->matrix;
    double bound = msr_job_bound(job, rows, height, width);
    struct msr_sums sums = {0};

    memset(col_sums, 0, width * sizeof *col_sums);
    for (size_t i = 0; i < height; i++) {
        double row_sum = 0;
        double squares = 0;
        sums.col_squares = 0;
        for (size_t j = 0; j < width; j++) {
            double d = (cell(matrix, rows[i], cols[j]) - cell(matrix, rows[i], cols[0])) -
                       (cell(matrix, rows[0], cols[j]) - cell(matrix, rows[0], cols[0]));
            row_sum += d;
            col_sums[j] += d;
            squares += d * d;
            sums.col_squares += col_sums[j] * col_sums[j];
        }
        sums.squares += squares;
        sums.total += row_sum;
        sums.row_squares += row_sum * row_sum;
        if (msr_exceeds(sums, (double)i + 1, (double)width, bound))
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
        size_t height = list_size(job->rows, k);
        size_t width = list_size(job->cols, k);
        double score =
            height && width ? score_in_one_pass(job, rows, height, cols, width, col_sums) : NAN;
        job->scores[k] =
            isnan(score) ? msr_by_definition(job->matrix, rows, height, cols, width) : score;
    }
    free(col_sums);
}

static struct msr_job part_of(const struct msr_job *job, size_t first, size_t count)
{
    struct msr_job part = *job;

    part.count = count;
    part.rows.starts += first;
    part.cols.starts += first;
    part.scores += first;
    return part;
}

/* Fills `out` from both ends, and so needs no branch. */
static void put_high_variance_first(const uint64_t *high_variance, const uint32_t *rows,
                                    size_t height, uint32_t *out)
{
    for (size_t i = 0, front = 0, back = height - 1; i < height; i++) {
        bool first = bits_test(high_variance, rows[i]);
        out[front] = out[back] = rows[i];
        front += first;
        back -= !first;
    }
}

/*
 * Starting with the rows that vary most, a bad bicluster passes the limit sooner, and on rows that
 * stay in the cache. The others are scored again in order, to round as they would with no limit.
 * Gives how many of those there were.
 */
static size_t screen(const struct msr_job *job, size_array *starts, index_array *rows)
{
    const size_t *from = job->rows.starts;
    struct msr_job reordered = *job;
    size_t passed = 0;

    reordered.rows.starts = array_resize(starts, job->count + 1);
    reordered.rows.indices = array_resize(rows, from[job->count] - from[0]);
    for (size_t k = 0; k <= job->count; k++)
        starts->at[k] = from[k] - from[0];
    for (size_t k = 0; k < job->count; k++)
        put_high_variance_first(job->matrix->high_variance, job->rows.indices + from[k],
                                from[k + 1] - from[k], rows->at + starts->at[k]);
    SIMD_PICK(msr_score)(&reordered);
    for (size_t k = 0; k < job->count; k++) {
        if (job->scores[k] != INFINITY) {
            struct msr_job one = part_of(job, k, 1);
            SIMD_PICK(msr_score)(&one);
            passed++;
        }
    }
    return passed;
}

void msr_score(const struct msr_job *job)
{
    enum { PORTION = 128, LEAST_HEIGHT = 12 };
    size_t members = job->rows.starts[job->count] - job->rows.starts[0];
    bool screening = job->limit < INFINITY && job->matrix->high_variance &&
                     job->matrix->cols < MSR_WIDE && members >= LEAST_HEIGHT * job->count;
    size_array starts = {0};
    index_array rows = {0};
    size_t done = 0;

    while (screening && done < job->count) {
        struct msr_job portion = part_of(job, done, MIN(PORTION, job->count - done));
        screening = screen(&portion, &starts, &rows) < PORTION / 4;
        done += portion.count;
    }
    struct msr_job rest = part_of(job, done, job->count - done);
    SIMD_PICK(msr_score)(&rest);
    array_free(&starts);
    array_free(&rows);
}
