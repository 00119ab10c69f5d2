/*
 * Four columns to a vector and four rows at a time, so that column numbers, shifts and column sums
 * are loaded once for sixteen cells. The first row and column are all zeros after the shift, so
 * they are skipped, and the first column pads the last vector.
 */
#include <immintrin.h>
#include <math.h>

#include "kernels/msr.h"
#include "lib/base/array.h"
#include "lib/base/simd.h"

enum {
    LANES = 4,
    GROUP = 4,               /* rows */
    PREFETCH_BYTES = 1280,   /* whole rows are fetched ahead if they are no longer than this */
    PREFETCH_ROWS = 16,      /* how far ahead: enough to cover a wait for main memory */
    TALL = 32,               /* a bicluster of this many rows and MSR_WIDE columns is large */
    LARGE_AT_ONCE = 80,      /* large biclusters at a time */
    BAND_BYTES = 256 * 1024, /* of the matrix, which they share */
};

/* Four cells. Fixed-point ones shift as integers, leaving the floating-point adders to the sums. */
union cells {
    __m128i fixed;
    __m256d values;
};

/* For four columns. */
struct quad {
    union cells shift; /* a_0j - a_00 */
    __m256d sums;
    size_t cols[LANES];
};

/* A bicluster that is partly scored. */
struct partial {
    const uint32_t *rows;
    size_t height;
    size_t width;
    size_t done; /* rows */
    size_t first_col;
    struct quad *quads;
    size_t quad_count;
    double bound;
    struct msr_sums sums;
};

/* The functions that take `fixed` are compiled twice, for fixed-point cells and for doubles. */
ALWAYS_INLINE const void *row_of(const struct msr_matrix *matrix, size_t row, bool fixed)
{
    return fixed ? (const void *)(matrix->fixed + row * matrix->cols)
                 : matrix->values + row * matrix->cols;
}

/* Into every lane. Spelt with floats, it stays a plain load, and is not turned into a shuffle. */
ALWAYS_INLINE __m128i load_fixed(const void *row, size_t col)
{
    return _mm_castps_si128(_mm_broadcast_ss((const float *)row + col));
}

ALWAYS_INLINE union cells broadcast(const void *row, size_t col, bool fixed)
{
    if (fixed)
        return (union cells){.fixed = load_fixed(row, col)};
    return (union cells){.values = _mm256_set1_pd(((const double *)row)[col])};
}

ALWAYS_INLINE union cells subtract(union cells a, union cells b, bool fixed)
{
    if (fixed)
        return (union cells){.fixed = _mm_sub_epi32(a.fixed, b.fixed)};
    return (union cells){.values = a.values - b.values};
}

/* Four loads and three blends beat the gather instruction on most cores. */
ALWAYS_INLINE union cells gather(const void *row, const size_t cols[LANES], bool fixed)
{
    if (fixed) {
        __m128i low = _mm_blend_epi32(load_fixed(row, cols[0]), load_fixed(row, cols[1]), 2);
        __m128i high = _mm_blend_epi32(load_fixed(row, cols[2]), load_fixed(row, cols[3]), 8);
        return (union cells){.fixed = _mm_blend_epi32(low, high, 12)};
    }
    const double *at = row;
    __m256d low = _mm256_blend_pd(_mm256_set1_pd(at[cols[0]]), _mm256_set1_pd(at[cols[1]]), 2);
    __m256d high = _mm256_blend_pd(_mm256_set1_pd(at[cols[2]]), _mm256_set1_pd(at[cols[3]]), 8);
    return (union cells){.values = _mm256_blend_pd(low, high, 12)};
}

/* Lane k of the result is the sum of vector k's lanes. */
ALWAYS_INLINE __m256d sum_each(__m256d a, __m256d b, __m256d c, __m256d d)
{
    __m256d ab = _mm256_hadd_pd(a, b);
    __m256d cd = _mm256_hadd_pd(c, d);

    return _mm256_blend_pd(ab, cd, 12) + _mm256_permute2f128_pd(ab, cd, 0x21);
}

/* The rows at `count` places from `first`, in the job's lists laid end to end. */
ALWAYS_INLINE void prefetch_rows(const struct msr_job *job, size_t first, size_t count, bool fixed)
{
    size_t bytes = job->matrix->cols * (fixed ? sizeof(int32_t) : sizeof(double));
    size_t end = MIN(first + count, job->rows.starts[job->count]);

    for (size_t place = first; bytes <= PREFETCH_BYTES && place < end; place++) {
        const char *start = row_of(job->matrix, job->rows.indices[place], fixed);
        for (size_t at = 0; at < bytes; at += CACHE_LINE)
            __builtin_prefetch(start + at);
        __builtin_prefetch(start + bytes - 1);
    }
}

ALWAYS_INLINE void partial_begin(struct partial *partial, const struct msr_job *job, size_t k,
                                 struct quad *quads, bool fixed)
{
    const struct msr_matrix *matrix = job->matrix;
    const uint32_t *cols = job->cols.indices + job->cols.starts[k];
    size_t width = list_size(job->cols, k);

    *partial = (struct partial){
        .rows = job->rows.indices + job->rows.starts[k],
        .height = list_size(job->rows, k),
        .width = width,
        .done = 1,
        .first_col = cols[0],
        .quads = quads,
        .quad_count = divide_up(width - 1, LANES),
    };
    partial->bound = msr_job_bound(job, partial->rows, partial->height, width);

    const void *top = row_of(matrix, partial->rows[0], fixed);
    size_t whole = (width - 1) / LANES;
    for (size_t q = 0; q < whole; q++)
        _mm256_storeu_si256((void *)quads[q].cols, _mm256_cvtepu32_epi64(_mm_loadu_si128(
                                                       (const void *)(cols + 1 + q * LANES))));
    for (size_t lane = 0, j = 1 + whole * LANES; whole < partial->quad_count && lane < LANES;
         lane++, j++)
        quads[whole].cols[lane] = cols[j < width ? j : 0];
    for (size_t q = 0; q < partial->quad_count; q++) {
        quads[q].shift =
            subtract(gather(top, quads[q].cols, fixed), broadcast(top, cols[0], fixed), fixed);
        quads[q].sums = _mm256_setzero_pd();
    }
}

/* Takes in the next `count` rows: a constant, so that the loops over it unroll into registers. */
ALWAYS_INLINE void partial_add_rows(struct partial *partial, const struct msr_matrix *matrix,
                                    size_t count, bool fixed)
{
    const void *rows[GROUP];
    union cells firsts[GROUP];
    __m256d row_sums[GROUP] = {{0}};
    __m256d squares[2] = {{0}};
    __m256d col_squares = {0};

    for (size_t i = 0; i < count; i++) {
        rows[i] = row_of(matrix, partial->rows[partial->done + i], fixed);
        firsts[i] = broadcast(rows[i], partial->first_col, fixed);
    }
    for (struct quad *quad = partial->quads, *end = quad + partial->quad_count; quad < end;
         quad++) {
        __m256d sums = quad->sums;
        for (size_t i = 0; i < count; i++) {
            union cells cells = subtract(gather(rows[i], quad->cols, fixed), firsts[i], fixed);
            cells = subtract(cells, quad->shift, fixed);
            __m256d d = fixed ? _mm256_cvtepi32_pd(cells.fixed) : cells.values;
            row_sums[i] += d;
            sums += d;
            squares[i % 2] = _mm256_fmadd_pd(d, d, squares[i % 2]);
        }
        quad->sums = sums;
        col_squares = _mm256_fmadd_pd(sums, sums, col_squares);
    }
    __m256d by_row = sum_each(row_sums[0], row_sums[1], row_sums[2], row_sums[3]);
    __m256d all = sum_each(by_row, squares[0] + squares[1], by_row * by_row, col_squares);
    partial->sums.total += all[0];
    partial->sums.squares += all[1];
    partial->sums.row_squares += all[2];
    partial->sums.col_squares = all[3];
    partial->done += count;
}

/* Takes in the next group of rows, and says whether the bicluster is still within its limit. */
ALWAYS_INLINE bool partial_advance(struct partial *partial, const struct msr_matrix *matrix,
                                   bool fixed)
{
    switch (partial->height - partial->done) {
    case 1:
        partial_add_rows(partial, matrix, 1, fixed);
        break;
    case 2:
        partial_add_rows(partial, matrix, 2, fixed);
        break;
    case 3:
        partial_add_rows(partial, matrix, 3, fixed);
        break;
    default:
        partial_add_rows(partial, matrix, GROUP, fixed);
    }
    return !msr_exceeds(partial->sums, (double)partial->done, (double)partial->width,
                        partial->bound);
}

/* A single row or column has no residue, but nothing was read that would show it to be missing. */
static double partial_end(const struct partial *partial, const struct msr_job *job, size_t k)
{
    const struct msr_matrix *matrix = job->matrix;
    double score = msr_from_sums(partial->sums, (double)partial->height, (double)partial->width,
                                 matrix->scale);

    if (!isnan(score) && !(matrix->incomplete && MIN(partial->height, partial->width) == 1))
        return score;
    return msr_by_definition(matrix, partial->rows, partial->height,
                             job->cols.indices + job->cols.starts[k], partial->width);
}

/*
 * A bicluster's rows lie all over the matrix, so waiting for memory is most of the work. With no
 * limit all will be read, and the fetching runs far ahead, on into the next biclusters.
 */
ALWAYS_INLINE double score_whole(const struct msr_job *job, size_t k, struct quad *quads,
                                 bool fixed)
{
    size_t ahead = job->rows.starts[k] + PREFETCH_ROWS;
    struct partial partial;

    prefetch_rows(job, ahead, 1, fixed);
    partial_begin(&partial, job, k, quads, fixed);
    while (partial.done < partial.height) {
        prefetch_rows(job, ahead + partial.done, MIN(GROUP, partial.height - partial.done), fixed);
        partial_advance(&partial, job->matrix, fixed);
    }
    return partial_end(&partial, job, k);
}

/* Under a limit few get far: it fetches the next group, and the start of the next bicluster. */
ALWAYS_INLINE double score_within_limit(const struct msr_job *job, size_t k, struct quad *quads,
                                        bool fixed)
{
    struct partial partial;

    prefetch_rows(job, job->rows.starts[k + 1], 1 + 2 * GROUP, fixed);
    partial_begin(&partial, job, k, quads, fixed);
    while (partial.done < partial.height) {
        size_t next = partial.done + GROUP;
        if (next < partial.height)
            prefetch_rows(job, job->rows.starts[k] + next, MIN(GROUP, partial.height - next),
                          fixed);
        if (!partial_advance(&partial, job->matrix, fixed))
            return INFINITY;
    }
    return partial_end(&partial, job, k);
}

/* Takes in all the whole groups of rows above `end`. False once the bicluster is given up. */
ALWAYS_INLINE bool partial_advance_to(struct partial *partial, const struct msr_matrix *matrix,
                                      size_t end, bool fixed)
{
    while (partial->done < partial->height &&
           partial->rows[MIN(partial->done + GROUP, partial->height) - 1] < end)
        if (!partial_advance(partial, matrix, fixed))
            return false;
    return true;
}

/*
 * A large bicluster reads much of the matrix, so several go down it together, a band at a time, and
 * each row comes from memory once for all of them. Each still takes its rows in its own groups of
 * four.
 */
ALWAYS_INLINE void score_together(const struct msr_job *job, const size_t *which, size_t count,
                                  bool fixed)
{
    const struct msr_matrix *matrix = job->matrix;
    size_t band = MAX(BAND_BYTES / (matrix->cols * (fixed ? sizeof(int32_t) : sizeof(double))), 1);
    struct partial partials[LARGE_AT_ONCE];
    bool within[LARGE_AT_ONCE];
    size_t quad_count = 0;

    for (size_t i = 0; i < count; i++)
        quad_count += divide_up(list_size(job->cols, which[i]), LANES);
    struct quad *quads = memory_aligned(quad_count, sizeof *quads);
    for (size_t i = 0, used = 0; i < count; used += partials[i++].quad_count) {
        partial_begin(&partials[i], job, which[i], quads + used, fixed);
        within[i] = true;
    }
    for (size_t end = band; end < matrix->rows + band; end += band)
        for (size_t i = 0; i < count; i++)
            within[i] = within[i] && partial_advance_to(&partials[i], matrix, end, fixed);
    for (size_t i = 0; i < count; i++)
        job->scores[which[i]] = within[i] ? partial_end(&partials[i], job, which[i]) : INFINITY;
    free(quads);
}

ALWAYS_INLINE void score_all(const struct msr_job *job, bool fixed)
{
    struct quad *quads = memory_aligned(divide_up(job->matrix->cols, LANES), sizeof *quads);
    size_t waiting[LARGE_AT_ONCE];
    size_t count = 0;

    for (size_t k = 0; k < job->count; k++) {
        size_t height = list_size(job->rows, k);
        size_t width = list_size(job->cols, k);
        if (!height || !width)
            job->scores[k] = NAN;
        else if (width >= MSR_WIDE && height >= TALL)
            waiting[count++] = k;
        else if (job->limit == INFINITY)
            job->scores[k] = score_whole(job, k, quads, fixed);
        else
            job->scores[k] = score_within_limit(job, k, quads, fixed);
        if (count == LARGE_AT_ONCE || (count && k + 1 == job->count)) {
            score_together(job, waiting, count, fixed);
            count = 0;
        }
    }
    free(quads);
}

void msr_score_avx2(const struct msr_job *job)
{
    if (job->matrix->fixed)
        score_all(job, true);
    else
        score_all(job, false);
}
