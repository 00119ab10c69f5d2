/* A regression's errors, from the rows themselves. */
#ifndef ADIT_KERNELS_RESIDUAL_H
#define ADIT_KERNELS_RESIDUAL_H

#include "kernels/offspring.h"
#include "lib/base/double_double.h"

enum { RESIDUAL_LANES = 16, DOUBLE_DOUBLE_ROWS = 256 };

struct error_sums {
    double squares;
    double sizes;
};

/* A double-double number for each of some rows. */
struct double_double_block {
    double high[DOUBLE_DOUBLE_ROWS];
    double low[DOUBLE_DOUBLE_ROWS];
};

/*
 * Predicts a*model + b*term, and sums its distances from the target. `rows` is a multiple of
 * RESIDUAL_LANES.
 */
typedef struct error_sums blend_measure_function(double *predicted, struct blend blend,
                                                 const double *model, const double *term,
                                                 const double *target, size_t rows);

typedef void block_multiply_function(struct double_double_block *product,
                                     const struct double_double_block *factor);
typedef void block_subtract_function(struct double_double_block *rest, struct double_double weight,
                                     const struct double_double_block *term);
typedef struct double_double block_dot_function(const struct double_double_block *a,
                                                const struct double_double_block *b);

blend_measure_function blend_measure_portable, blend_measure_avx2;
block_multiply_function block_multiply_portable, block_multiply_avx2;
block_subtract_function block_subtract_portable, block_subtract_avx2;
block_dot_function block_dot_portable, block_dot_avx2;

#endif
