/*
 * A pair of rows seeds a pattern: the columns where both have a one. Its cover is every row that
 * has ones in all of those columns. Pattern and cover together are a BiBit bicluster.
 */
#ifndef ADIT_KERNELS_COVER_H
#define ADIT_KERNELS_COVER_H

#include "kernels/bit_matrix.h"
#include "kernels/device.h"

/* The pairs (anchor, partners[k]). The more of them share an anchor, the less each costs. */
struct cover_job {
    const struct bit_matrix *matrix;
    size_t anchor;
    const uint32_t *partners;
    size_t count;
    uint32_t *sizes;  /* out: the size of each cover */
    uint32_t *widths; /* out, unless NULL: the size of each pattern */
    /*
     * If not NULL, cover k is listed in members[starts[k]] to members[starts[k + 1] - 1],
     * ascending. A cover that is larger than that is cut short.
     */
    uint32_t *members;
    const size_t *starts;
};

void cover_find(const struct cover_job *job);
void cover_find_portable(const struct cover_job *job);
void cover_find_avx2(const struct cover_job *job);

/* Any pairs, as seeds: anchor * rows + partner. */
struct count_job {
    const struct bit_matrix *matrix;
    const int64_t *seeds;
    size_t count;
    uint32_t *sizes;  /* out: of each cover */
    uint32_t *widths; /* out: of each pattern */
};

void cover_count(const struct count_job *job);

/* About the share of all pairs that come before this one, in the order of their seeds. */
static inline double cover_share_before(const struct bit_matrix *matrix, int64_t seed)
{
    double later = 1 - (double)seed / ((double)matrix->rows * (double)matrix->rows);

    return 1 - later * later;
}

/* What the GPUs must hold for it. */
enum { COVER_BY_ROW, COVER_BY_BAND, COVER_RESIDENTS };
struct residents cover_residents(const struct bit_matrix *matrix);
bool cover_count_gpu(struct devices *devices, const struct count_job *job, struct fence *fence);

/* Lists a pair's pattern, in room for matrix->cols indices, and gives its size. */
static inline size_t cover_pattern(const struct bit_matrix *matrix, size_t anchor, size_t partner,
                                   uint32_t *cols)
{
    const uint64_t *a = bit_matrix_row(matrix, anchor);
    const uint64_t *b = bit_matrix_row(matrix, partner);
    uint32_t *end = cols;

    for (size_t w = 0; w < matrix->words; w++)
        end = word_list(a[w] & b[w], w * 64, end);
    return (size_t)(end - cols);
}

/* For both forms: adds the rows in word `w` of a bitset to cover k. */
static inline void cover_add(const struct cover_job *job, size_t k, size_t w, uint64_t rows)
{
    size_t start = job->members ? job->starts[k] + job->sizes[k] : 0;

    job->sizes[k] += word_ones(rows);
    if (job->members && job->starts[k] + job->sizes[k] <= job->starts[k + 1])
        word_list(rows, w * 64, job->members + start);
}

#endif
