/* Decimal digits, eight at a time in the bytes of a word. The first is in the lowest byte. */
#ifndef ADIT_BASE_DIGITS_H
#define ADIT_BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

#include "lib/base/simd.h"

/* The values of eight bytes. The first that is no digit is the lowest to set a bit of `others`. */
ALWAYS_INLINE uint64_t load_eight_digits(const char *at, uint64_t *others)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t digits;

    memcpy(&digits, at, sizeof digits);
    digits ^= ones * '0';
    *others = ((digits + ones * (0x80 - 10)) | digits) & ones << 7;
    return digits;
}

/* Pairs are joined, then fours, then the halves. */
ALWAYS_INLINE uint64_t join_eight_digits(uint64_t digits)
{
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (digits * 10000 + (digits >> 32)) & UINT32_MAX;
}

/* The reverse, for a value under 10^8: the halves are split, then the fours, then the pairs. */
ALWAYS_INLINE uint64_t split_eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000f;

    return tens | (pairs - 10 * tens) << 8;
}

ALWAYS_INLINE void store_eight_digits(char *at, uint64_t digits)
{
    digits |= UINT64_MAX / 255 * '0';
    memcpy(at, &digits, sizeof digits);
}

#endif
