/* Numbers as text. Each spell_ function may write past the end that it gives, within ROOM. */
#include <pthread.h>
#include <stdio.h>

#include "lib/base/bits.h"
#include "lib/base/digits.h"
#include "lib/base/number.h"

enum {
    ROOM = 64,
    EIGHT_DIGITS = 100000000,
    MOST_FIVES = 324,  /* that scale a normal double to 17 digits, up or down */
    EXACT_FIVES = 31,  /* with no more, the scaling loses nothing that decides a digit */
    POWER_BITS = 125,  /* which leaves room to multiply by 5 */
    DOUBTFUL_BITS = 16 /* of a fraction's 64; the powers' rounding reaches half of them */
};

ALWAYS_INLINE char *spell_up_to_eight(char *at, uint32_t value)
{
    uint64_t digits = split_eight_digits(value);
    unsigned zeros = word_first(digits | (uint64_t)1 << 56) / 8;

    store_eight_digits(at, digits >> 8 * zeros);
    return at + 8 - zeros;
}

ALWAYS_INLINE char *spell_eight(char *at, uint64_t value)
{
    store_eight_digits(at, split_eight_digits((uint32_t)(value % EIGHT_DIGITS)));
    return at + 8;
}

ALWAYS_INLINE char *spell_whole(char *at, uint64_t value)
{
    uint64_t high = value / EIGHT_DIGITS;

    if (!high)
        return spell_up_to_eight(at, (uint32_t)value);
    if (high < EIGHT_DIGITS)
        at = spell_up_to_eight(at, (uint32_t)high);
    else
        at = spell_eight(spell_up_to_eight(at, (uint32_t)(high / EIGHT_DIGITS)), high);
    return spell_eight(at, value);
}

void bytes_put_integer(byte_array *bytes, int64_t value)
{
    char *at = array_reserve(bytes, ROOM);

    *at = '-';
    at = spell_whole(at + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
    bytes->count = (size_t)(at - bytes->at);
}

struct decimal {
    uint64_t digits;
    int exponent;
};

/* 5^k is about mantissa * 2^exponent, and exactly that from k = 0 to 53. */
static struct power {
    uint128_t mantissa;
    int exponent;
} powers_of_five[2 * MOST_FIVES + 1];

static struct power normalize(uint128_t mantissa, int exponent)
{
    for (; mantissa >> POWER_BITS; exponent++)
        mantissa >>= 1;
    return (struct power){mantissa, exponent};
}

static void compute_powers(void)
{
    struct power *power = powers_of_five + MOST_FIVES;

    *power = (struct power){(uint128_t)1 << (POWER_BITS - 1), 1 - POWER_BITS};
    for (int k = 0; k < MOST_FIVES; k++) {
        power[k + 1] = normalize(power[k].mantissa * 5, power[k].exponent);
        power[-k - 1] = normalize(power[-k].mantissa * 8 / 5, power[-k].exponent - 3);
    }
}

/* factor * 5^k / 2^shift, which must have 17 or 18 digits, with 64 bits after the point. */
static uint128_t scale_by_fives(uint64_t factor, int k, int shift)
{
    const struct power *power = &powers_of_five[MOST_FIVES + k];

    factor <<= 128 + power->exponent - shift;
    return factor * (power->mantissa >> 64) + ((uint128_t)factor * (uint64_t)power->mantissa >> 64);
}

/* Whether it is within the error of scaling from a multiple of `step`. */
static bool is_near_multiple(uint128_t fixed, uint64_t step)
{
    fixed += 1U << DOUBTFUL_BITS;
    return (uint64_t)fixed >> DOUBTFUL_BITS < 2 && (uint64_t)(fixed >> 64) % step == 0;
}

/*
 * Every real between `value` and halfway to its neighbours reads back as `value`. That interval is
 * scaled to integers of 17 or 18 digits, and digits are dropped while it still holds one. Outside
 * about 1e-14 to 1e15, it is false for the few values whose digits a tie or a rounding could
 * change.
 */
static bool shorten_by_scaling(double value, struct decimal *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const uint64_t leading_one = (uint64_t)1 << 52;
    uint64_t bits;

    if (!isnormal(value))
        return false;
    pthread_once(&once, compute_powers);
    memcpy(&bits, &value, sizeof bits);
    int binary = (int)(bits >> 52) - 1023;
    uint64_t mantissa = bits % leading_one + leading_one;
    int scale = 16 - (binary * 315653 >> 20); /* the factor is log10(2) */
    int shift = 54 - binary - scale;
    uint128_t below = scale_by_fives(4 * mantissa - 2 + (mantissa == leading_one), scale, shift);
    uint128_t centre = scale_by_fives(4 * mantissa, scale, shift);
    uint128_t above = scale_by_fives(4 * mantissa + 2, scale, shift);

    uint64_t low = (uint64_t)(below >> 64);
    uint64_t high = (uint64_t)(above >> 64);
    uint64_t digits = (uint64_t)(centre >> 64);
    bool round_up = centre >> 63 & 1;
    uint64_t unit = 1;
    int exponent = -scale;
    for (; low / 10 < high / 10; exponent++, unit *= 10) {
        round_up = digits % 10 >= 5;
        digits /= 10;
        low /= 10;
        high /= 10;
    }
    *out = (struct decimal){digits + ((digits == low) | (round_up & (digits < high))), exponent};
    return (0 <= scale && scale <= EXACT_FIVES && shift >= 2) ||
           !(mantissa == leading_one || is_near_multiple(below, 10) ||
             is_near_multiple(above, 10) ||
             is_near_multiple(2 * centre + ((uint128_t)unit << 64), 2 * unit));
}

static struct decimal shorten_by_trial(double value)
{
    char text[32];
    int decimals = isnormal(value) ? 14 : 0;
    struct decimal out = {0};

    for (;; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, value);
        if (decimals == 16 || strtod(text, NULL) == value)
            break;
    }
    const char *at = text;
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            out.digits = out.digits * 10 + (uint64_t)(*at - '0');
    out.exponent = (int)strtol(at + 1, NULL, 10) - decimals;
    for (; out.digits % 10 == 0; out.digits /= 10)
        out.exponent++;
    return out;
}

static char *spell_exponent(char *at, int exponent)
{
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    *at = '0';
    return spell_up_to_eight(at + (abs(exponent) < 10), (uint32_t)abs(exponent));
}

static char *spell_decimal(char *at, struct decimal decimal)
{
    enum { MOVE = 24, MOST_WHOLE = 16, MOST_ZEROS = 3 };
    char digits[2 * MOVE] = {0};
    int count = (int)(spell_whole(digits, decimal.digits) - digits);
    int whole = count + decimal.exponent;
    bool scientific = whole < -MOST_ZEROS || whole > MOST_WHOLE;
    int before = scientific ? 1 : whole;

    if (before <= 0) {
        memset(at, '0', 2 + MOST_ZEROS);
        at[1] = '.';
        memcpy(at + 2 - before, digits, MOVE);
        return at + 2 - before + count;
    }
    memcpy(at, digits, MOVE);
    if (before < count) {
        at[before] = '.';
        memcpy(at + before + 1, digits + before, MOVE);
        at += count + 1;
    } else {
        memset(at + count, '0', MOST_WHOLE);
        at += before;
    }
    return scientific ? spell_exponent(at, whole - 1) : at;
}

/* Of a number times 10^8. The fraction's last zeros are its word's highest bytes. */
static char *spell_eight_decimals(char *at, uint64_t scaled)
{
    uint64_t fraction = split_eight_digits((uint32_t)(scaled % EIGHT_DIGITS));

    at = spell_up_to_eight(at, (uint32_t)(scaled / EIGHT_DIGITS));
    *at = '.';
    store_eight_digits(at + 1, fraction);
    return at + (word_width(fraction) + 7) / 8 + (fraction != 0);
}

/*
 * No two decimals of up to 15 digits read back as the same double. So one that does, as most
 * measurements do with eight decimals, is the shortest but for its last zeros.
 */
static char *spell_size(char *at, double size)
{
    struct decimal decimal;
    int64_t scaled;

    if (size < 1e7 && (size >= 1e-4 || size == 0) &&
        number_scales_exactly(size, EIGHT_DIGITS, &scaled))
        return spell_eight_decimals(at, (uint64_t)scaled);
    if (!isfinite(size))
        return stpcpy(at, isnan(size) ? "NaN" : "Inf");
    if (!shorten_by_scaling(size, &decimal))
        decimal = shorten_by_trial(size);
    return spell_decimal(at, decimal);
}

void bytes_put_real(byte_array *bytes, double value)
{
    char *at = array_reserve(bytes, ROOM);

    *at = '-';
    at = spell_size(at + (!isnan(value) & (signbit(value) != 0)), fabs(value));
    bytes->count = (size_t)(at - bytes->at);
}
