/* The bits of a double or a float, and the number that has given bits. */
#ifndef ADIT_BASE_REAL_BITS_H
#define ADIT_BASE_REAL_BITS_H

#include <stdint.h>
#include <string.h>

#include "lib/base/simd.h"

ALWAYS_INLINE uint64_t bits_of_double(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ALWAYS_INLINE double double_of_bits(uint64_t bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

ALWAYS_INLINE uint32_t bits_of_float(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ALWAYS_INLINE float float_of_bits(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
