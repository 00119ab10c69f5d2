/* Reads the commonest numbers, of a sign, 16 digits and a point, with no branch on a digit. */
#ifndef ADIT_INFER_PLAIN_NUMBER_H
#define ADIT_INFER_PLAIN_NUMBER_H

#include "lib/base/bits.h"
#include "lib/base/digits.h"
#include "lib/base/number.h"

/* So many bytes must be readable past the end of the text. */
enum { PLAIN_NUMBER_SLACK = sizeof(uint128_t) };

#define EACH_BYTE(byte) (~(uint128_t)0 / 255 * (byte))

/* Gives what number_parse would, or false if that is needed. */
ALWAYS_INLINE bool plain_number_parse(struct text text, struct number *number)
{
    bool negative = *text.at == '-';
    const char *start = text.at + negative;
    size_t length = text.length - negative;
    uint128_t digits;

    if (length - 1 >= sizeof digits)
        return false;
    memcpy(&digits, start, sizeof digits);
    digits = (digits ^ EACH_BYTE('0')) << 8 * (sizeof digits - length);
    uint128_t others = (((digits + EACH_BYTE(0x80 - 10)) | digits) & EACH_BYTE(0x80)) >> 7;
    size_t places = 0;
    if (others) {
        uint64_t high = (uint64_t)(others >> 64);
        places = (high ? 64 - word_width(high) : 128 - word_width((uint64_t)others)) / 8;
        if (others & (others - 1) || start[length - 1 - places] != '.' || length == 1)
            return false;
        digits = (digits & -(others << 8)) | (digits & (others - 1)) << 8;
    }
    int64_t size = (int64_t)(join_eight_digits((uint64_t)digits) * 100000000 +
                             join_eight_digits((uint64_t)(digits >> 64)));
    *number = (struct number){others                        ? SPELLING_REAL
                              : length > 1 && *start == '0' ? SPELLING_PADDED
                                                            : SPELLING_INTEGER,
                              negative ? -size : size,
                              copysign((double)size / powers_of_ten[places], 0.5 - negative)};
    return true;
}

#endif
