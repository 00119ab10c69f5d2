/*
 * Cheng and Church's mean squared residue: the mean over a bicluster's cells of
 * (a_ij - row mean - column mean + overall mean)^2.
 *
 * Adding a constant to a row or a column changes no residue. So the first row and the first column
 * are subtracted, d_ij = (a_ij - a_i0) - (a_0j - a_00), which leaves numbers so small that plain
 * sums give the result in one pass (see msr_from_sums). And since a submatrix's squared residues
 * never add up to more than the whole's, a bicluster can be given up as soon as its first rows pass
 * a limit. Neither holds with missing cells: such a bicluster is scored by the definition.
 */
#ifndef ADIT_KERNELS_MSR_H
#define ADIT_KERNELS_MSR_H

#include <math.h>

#include "kernels/cover.h"

/* So that any d_ij fits in 32 bits too. */
enum { MSR_MAX_FIXED = 1 << 29 };

struct msr_matrix {
    const double *values; /* row by row; NaN where missing */
    size_t rows;
    size_t cols;

    /*
     * The values in fixed point, if all are whole numbers of 1 / scale, as most files' are; else
     * NULL, and the scale is 1. They take half the memory traffic, and their sums are exact.
     */
    int32_t *fixed;
    double scale;

    const struct bit_matrix *bits; /* that seeds refer to, if the caller sets it */
    bool *incomplete;        /* for each row, whether it has missing cells; NULL if none has */
    uint64_t *high_variance; /* a bitset of the rows that vary most; NULL if all are much alike */
    double rounding;         /* more than rounding alone can make of a squared residue */
};

/* From this many columns, biclusters are scored together rather than one after another. */
enum { MSR_WIDE = 256 };

/* List k is indices[starts[k]] to indices[starts[k + 1] - 1], ascending. */
struct index_lists {
    const size_t *starts;
    const uint32_t *indices;
};

HOST_AND_DEVICE size_t list_size(struct index_lists lists, size_t k)
{
    return lists.starts[k + 1] - lists.starts[k];
}

/* A score depends on its bicluster alone. It is NaN if no cell is present. */
struct msr_job {
    const struct msr_matrix *matrix;
    size_t count;
    struct index_lists rows;
    struct index_lists cols;
    double limit; /* a score above this may be given as infinity */
    double *scores;

    /*
     * For the GPU only, seeds may take the place of the lists' indices. Then valid[k] is set to
     * whether seed k gave the sizes that `starts` promised.
     */
    const int64_t *seeds;
    bool *valid;
};

/* Of the d_ij: the sum, the sum of squares, and the sums of squared row and column sums. */
struct msr_sums {
    double total;
    double squares;
    double row_squares;
    double col_squares;
};

/* The sum of squared residues, times the number of cells. */
HOST_AND_DEVICE double msr_scaled_residue(struct msr_sums sums, double height, double width)
{
    return sums.squares * height * width - sums.row_squares * height - sums.col_squares * width +
           sums.total * sums.total;
}

/* Whether the squared residues add up to more than `bound`, however the sums were rounded. */
HOST_AND_DEVICE bool msr_exceeds(struct msr_sums sums, double height, double width, double bound)
{
    return msr_scaled_residue(sums, height, width) >
           (bound + 1e-10 * sums.squares) * height * width;
}

/* NaN also if too many digits cancel, as when a_00, which is in every d_ij, is a far outlier. */
HOST_AND_DEVICE double msr_from_sums(struct msr_sums sums, double height, double width,
                                     double scale)
{
    double residue = msr_scaled_residue(sums, height, width);
    double divisor = height * width * scale;

    return residue * 1e4 >= sums.squares * height * width ? residue / (divisor * divisor) : NAN;
}

void msr_matrix_init(struct msr_matrix *matrix, const double *values, size_t rows, size_t cols);
void msr_matrix_free(struct msr_matrix *matrix);

void msr_score(const struct msr_job *job);

/* The forms that it calls, which take rows in any order. */
void msr_score_portable(const struct msr_job *job);
void msr_score_avx2(const struct msr_job *job);

/* The reference: two passes, over the cells that are present. */
double msr_by_definition(const struct msr_matrix *matrix, const uint32_t *rows, size_t height,
                         const uint32_t *cols, size_t width);

/* The sum of squared residues past which a complete bicluster surely scores above `limit`. */
static inline double msr_bound(const struct msr_matrix *matrix, double limit, size_t height,
                               size_t width)
{
    return (limit * (1 + 1e-6) + matrix->rounding) * (double)height * (double)width;
}

/* The same at the matrix's scale, or infinity if missing cells forbid giving up early. */
double msr_job_bound(const struct msr_job *job, const uint32_t *rows, size_t height, size_t width);

/* The sum of squared residues of rows `a` and `b`, over the columns in both of two bitsets. */
double msr_pair_residue(const double *a, const double *b, const uint64_t *a_bits,
                        const uint64_t *b_bits, size_t words);

/* What the GPUs must hold: any bits, and the cells, in fixed point if they can be. */
enum { MSR_VALUES = COVER_RESIDENTS, MSR_FIXED };
struct residents msr_residents(const struct msr_matrix *matrix);

/* The limit is not used. */
bool msr_score_gpu(struct devices *devices, const struct msr_job *job, struct fence *fence);

#endif
