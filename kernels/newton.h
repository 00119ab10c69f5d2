/*
 * The loops of Newton boosting for log loss. A row has the gradient g = p - y and the curvature
 * h = p(1 - p), each times its weight. Every form gives the same bits.
 */
#ifndef ADIT_KERNELS_NEWTON_H
#define ADIT_KERNELS_NEWTON_H

#include "kernels/histogram.h"

/* A word has g in its high half and h, which is under 2^31, in its low half. */
static inline float word_gradient(uint64_t word)
{
    return (float)(int32_t)(word >> 32);
}

static inline float word_curvature(uint64_t word)
{
    return (float)(int32_t)word;
}

/* Arrays over the rows have room up to a multiple of this, and the rows there weigh 0. */
enum { NEWTON_LANES = 8 };

struct scored_rows {
    const uint32_t *labels;
    const float *weights;
    size_t outputs; /* one for each class; or 1, which scores the second of two */
    size_t stride;  /* from one output's array to the next */
    float *scores;
    float *probabilities;
};

static inline uint32_t output_class(const struct scored_rows *rows, size_t output)
{
    return rows->outputs == 1 ? 1 : (uint32_t)output;
}

/* Fills in the probabilities of some rows, and gives each output's sum of |g| there. */
typedef void rows_softmax_function(const struct scored_rows *rows, size_t first, size_t count,
                                   float *gradient_sizes);

/* A row is drawn with the chance min(1, slope |g| + base), by a hash of the seed and the row. */
struct row_draw {
    const struct scored_rows *rows;
    size_t output;
    float slope;
    float base;
    float scale; /* g and h are times scale / chance, and rounded up or down at random */
    uint32_t seed;
};

/* Counts those drawn. `drawn` has room for all `count`, a multiple of NEWTON_LANES. */
typedef size_t rows_draw_function(struct row_word *drawn, const struct row_draw *draw, size_t first,
                                  size_t count);

struct cut_limits {
    float l2;
    float least_curvature; /* of each side; above 0 */
};

/*
 * Cut i has `left` and the bins up to i on one side, and the rest of `total` on the other. Scores
 * each of `count` by the sum of G^2 / (H + l2), or 0 if a side is too light, and gives the best.
 * Both arrays have room up to a multiple of NEWTON_LANES.
 */
typedef float cuts_score_function(float *scores, const uint64_t *bins, size_t count, uint64_t left,
                                  uint64_t total, struct cut_limits limits);

rows_softmax_function rows_softmax_portable, rows_softmax_avx2;
rows_draw_function rows_draw_portable, rows_draw_avx2;
cuts_score_function cuts_score_portable, cuts_score_avx2, cuts_score_avx512;

#endif
