/* Double-double numbers: about 32 digits, and the same bits on every machine. */
#ifndef ADIT_BASE_WIDE_H
#define ADIT_BASE_WIDE_H

#include <math.h>

#include "lib/base/simd.h"

/* The number high + low, of which `high` is the nearest double. */
struct wide {
    double high;
    double low;
};

ALWAYS_INLINE struct wide wide_of(double value)
{
    return (struct wide){value, 0};
}

/* Exactly a + b (Knuth). */
ALWAYS_INLINE struct wide wide_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;

    return (struct wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Its error is relative to the operands, not to their sum. */
ALWAYS_INLINE struct wide wide_add(struct wide a, struct wide b)
{
    struct wide sum = wide_sum(a.high, b.high);

    return wide_sum(sum.high, sum.low + (a.low + b.low));
}

ALWAYS_INLINE struct wide wide_multiply(struct wide a, struct wide b)
{
    double product = a.high * b.high;
    double rest = fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
    double high = product + rest;

    return (struct wide){high, rest - (high - product)};
}

ALWAYS_INLINE struct wide wide_negate(struct wide a)
{
    return (struct wide){-a.high, -a.low};
}

#endif
