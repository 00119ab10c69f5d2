/* Standardizes one row of a matrix, dense or sparse. */
#ifndef ADIT_MODULES_ZROW_H
#define ADIT_MODULES_ZROW_H

#include "lib/base/random.h"
#include "lib/features/matrix.h"
#include "lib/modules/module.h"

/* A zeroed one is ready, and may be used for one row after another. */
struct zrow {
    real_array values;
    index_array cols;  /* of those */
    size_t zeros;      /* how many more cells a sparse row has */
    float zero;        /* their z */
    float_array cells; /* the z of each value, less `zero` */
    double deviation;  /* of the values */
};

/* Keeps the `width` columns that have `places` (see matrix_column_places), or all for NULL. */
void zrow_read(struct zrow *row, const struct column *values, size_t i, const uint32_t *places,
               size_t width);

/* The z of a missing cell is a zero with a sign: it adds nothing to a sum, yet can be told. */
#define Z_MISSING (-0.0F)

static inline bool z_is_missing(float z)
{
    uint32_t bits;

    memcpy(&bits, &z, sizeof bits);
    return bits == 1U << 31;
}

/* A constant row gets a z of 0. */
void zrow_standardize(struct zrow *row);

/* The mean cube of its z. */
double zrow_skew(const struct zrow *row);

void zrow_shuffle(struct zrow *row, struct random random);
void zrow_free(struct zrow *row);

/* The weighted sum of the z of some rows, over all columns of the matrix. */
void matrix_sum_zscores(const struct table *matrix, const index_array *rows, const float *weights,
                        float *sum);

#endif
