/* Double-double numbers: about 32 digits, and the same bits on every machine. */
#ifndef ADIT_BASE_DOUBLE_DOUBLE_H
#define ADIT_BASE_DOUBLE_DOUBLE_H

#include <math.h>

#include "lib/base/simd.h"

/* The number high + low, of which `high` is the nearest double. */
struct double_double {
    double high;
    double low;
};

ALWAYS_INLINE struct double_double double_double_of(double value)
{
    return (struct double_double){value, 0};
}

/* Exactly a + b (Knuth). */
ALWAYS_INLINE struct double_double double_double_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;

    return (struct double_double){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Its error is relative to the operands, not to their sum. */
ALWAYS_INLINE struct double_double double_double_add(struct double_double a, struct double_double b)
{
    struct double_double sum = double_double_sum(a.high, b.high);

    return double_double_sum(sum.high, sum.low + (a.low + b.low));
}

ALWAYS_INLINE struct double_double double_double_multiply(struct double_double a,
                                                          struct double_double b)
{
    double product = a.high * b.high;
    double rest = fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
    double high = product + rest;

    return (struct double_double){high, rest - (high - product)};
}

ALWAYS_INLINE struct double_double double_double_negate(struct double_double a)
{
    return (struct double_double){-a.high, -a.low};
}

#endif
