/* The factors of a regression's terms, for a run of rows. Fitting and predicting share them. */
#ifndef ADIT_KERNELS_FACTOR_H
#define ADIT_KERNELS_FACTOR_H

#include "kernels/normal.h"

enum { FACTOR_ROWS = 256 }; /* the most in one call */

enum shape {
    SHAPE_PLAIN,     /* x */
    SHAPE_LOG,       /* ln x, or ln knot where x <= 0 */
    SHAPE_BEND_UP,   /* max(x - knot, 0) */
    SHAPE_BEND_DOWN, /* max(knot - x, 0) */
    SHAPE_ABOVE,     /* x > knot */
    SHAPE_AT_MOST,   /* x <= knot */
    SHAPE_GROUP,     /* x is among the members */
    SHAPE_MISSING,   /* the cell is NaN */
    SHAPES
};

/* It is (shape(x) - centre) * unit, where x is a cell, or else the fill, held within limits. */
struct factor {
    enum shape shape;
    double knot;
    const double *members;
    size_t member_count;
    double unseen; /* a group's value where x < 0; NaN if that is a number like any other */
    double fill;   /* if it is NaN, so is a plain factor or a group where the cell is missing */
    double low, high;
    double centre, unit;
};

/* Multiplies each row's product by the factor. */
typedef void factor_multiply_function(double *products, const struct factor *factor,
                                      const double *cells, size_t count);

/* Interleaves columns, each row times its root, as a strip of a panel. `squares` may be NULL. */
typedef void strip_pack_function(double *strip, double squares[STRIP],
                                 const double *const columns[STRIP], const double *roots,
                                 size_t count);

factor_multiply_function factor_multiply_portable, factor_multiply_avx2;
strip_pack_function strip_pack_portable, strip_pack_avx2;

#endif
