/* The loops of planes.h, without branches, for the compiler to vectorize in each form. */
#ifndef ADIT_KERNELS_PLANES_LOOPS_H
#define ADIT_KERNELS_PLANES_LOOPS_H

#include <math.h>

#include "kernels/planes.h"
#include "lib/base/memory.h"
#include "lib/base/real_bits.h"
#include "lib/base/simd.h"

/* Added to a number under 2^51 in size, it leaves the nearest integer in the sum's low bits. */
#define ROUNDER 0x1.8p52

ALWAYS_INLINE uint64_t number_at(const uint64_t *values, size_t i, bool steps)
{
    return steps ? values[i + 1] - values[i] : values[i];
}

static struct integer_range range(const uint64_t *values, size_t count, bool steps)
{
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;

    for (size_t i = 0; i < count; i++) {
        int64_t number = (int64_t)number_at(values, i, steps);
        low = MIN(low, number);
        high = MAX(high, number);
    }
    return (struct integer_range){low, high};
}

/* Two planes at a time, as most lists have no more. */
static void split(const uint64_t *restrict values, size_t count, bool steps, uint64_t base,
                  size_t width, uint8_t *restrict planes)
{
    for (size_t byte = 0; byte + 1 < width; byte += 2) {
        for (size_t i = 0; i < count; i++) {
            uint16_t pair = (uint16_t)((number_at(values, i, steps) - base) >> 8 * byte);
            planes[byte * count + i] = (uint8_t)pair;
            planes[(byte + 1) * count + i] = (uint8_t)(pair >> 8);
        }
    }
    for (size_t i = 0, byte = width - 1; width % 2 && i < count; i++)
        planes[byte * count + i] = (uint8_t)((number_at(values, i, steps) - base) >> 8 * byte);
}

static void join(const uint8_t *restrict planes, size_t count, uint64_t base, size_t width,
                 uint64_t *restrict numbers)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = base + (width % 2 ? planes[i] : 0);
    for (size_t byte = width % 2; byte < width; byte += 2) {
        for (size_t i = 0; i < count; i++) {
            uint16_t pair =
                (uint16_t)(planes[byte * count + i] | planes[(byte + 1) * count + i] << 8);
            numbers[i] += (uint64_t)pair << 8 * byte;
        }
    }
}

static bool scale(const double *restrict values, size_t count, double factor,
                  int64_t *restrict scaled)
{
    const uint64_t limit = (uint64_t)1 << 50;
    uint64_t faults = 0;

    for (size_t i = 0; i < count; i++) {
        double sum = values[i] * factor + ROUNDER;
        uint64_t whole = bits_of_double(sum) - bits_of_double(ROUNDER);
        uint64_t changed = bits_of_double((sum - ROUNDER) / factor) ^ bits_of_double(values[i]);
        uint64_t too_large = ((limit + whole) | (limit - whole)) >> 51;
        uint64_t present = isnan(values[i]) ? 0 : UINT64_MAX;
        faults |= (changed | too_large) & present;
        scaled[i] = (int64_t)((whole & present) | (SCALED_NAN & ~present));
    }
    return !faults;
}

static void unscale(const int64_t *restrict scaled, size_t count, double factor, int64_t gap,
                    double *restrict values)
{
    uint64_t too_large = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_of_double(
            (double_of_bits(bits_of_double(ROUNDER) + (uint64_t)scaled[i]) - ROUNDER) / factor);
        uint64_t present = scaled[i] == gap ? 0 : UINT64_MAX;
        too_large |= ((uint64_t)scaled[i] + ((uint64_t)1 << 51)) >> 52;
        values[i] = double_of_bits((bits & present) | (bits_of_double(NAN) & ~present));
    }
    for (size_t i = 0; too_large && i < count; i++)
        values[i] = scaled[i] == gap ? NAN : (double)scaled[i] / factor;
}

#endif
