#include "kernels/msr.h"

#include <math.h>

#include "lib/base/array.h"
#include "lib/base/bits.h"
#include "lib/base/simd.h"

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
    return matrix->units ? matrix->units[row * matrix->cols + col]
                         : matrix->values[row * matrix->cols + col];
}

/* NaN if a cell is missing, or digits are lost. `col_sums` has room for `width`. */
static double score_in_one_pass(const struct msr_job *job, const uint32_t *rows, size_t height,
                                const uint32_t *cols, size_t width, double *col_sums)
{
    const struct msr_matrix *matrix = job->matrix;
    double allowance = msr_unit_allowance(job, rows, height, width);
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
        if (msr_exceeds(sums, (double)i + 1, (double)width, allowance))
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
static void put_restless_first(const uint64_t *restless, const uint32_t *rows, size_t height,
                               uint32_t *out)
{
    for (size_t i = 0, front = 0, back = height - 1; i < height; i++) {
        bool first = bits_test(restless, rows[i]);
        out[front] = out[back] = rows[i];
        front += first;
        back -= !first;
    }
}

/*
 * Starting with its restless rows, a bad bicluster passes the limit sooner, and on rows that stay
 * in the cache. Those that survive are scored again in order, to round as they would with no limit.
 * Gives how many survived.
 */
static size_t screen(const struct msr_job *job, size_array *starts, index_array *rows)
{
    const size_t *from = job->rows.starts;
    struct msr_job reordered = *job;
    size_t survivors = 0;

    reordered.rows.starts = array_resize(starts, job->count + 1);
    reordered.rows.indices = array_resize(rows, from[job->count] - from[0]);
    for (size_t k = 0; k <= job->count; k++)
        starts->at[k] = from[k] - from[0];
    for (size_t k = 0; k < job->count; k++)
        put_restless_first(job->matrix->restless, job->rows.indices + from[k],
                           from[k + 1] - from[k], rows->at + starts->at[k]);
    SIMD_PICK(msr_score)(&reordered);
    for (size_t k = 0; k < job->count; k++) {
        if (job->scores[k] != INFINITY) {
            struct msr_job one = part_of(job, k, 1);
            SIMD_PICK(msr_score)(&one);
            survivors++;
        }
    }
    return survivors;
}

void msr_score(const struct msr_job *job)
{
    enum { PORTION = 128, LEAST_HEIGHT = 12 };
    size_t members = job->rows.starts[job->count] - job->rows.starts[0];
    bool screening = job->limit < INFINITY && job->matrix->restless &&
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
