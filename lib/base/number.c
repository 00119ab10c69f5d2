#include "lib/base/number.h"

#include <math.h>
#include <stdio.h>

#include "lib/base/bits.h"
#include "lib/base/digits.h"

const double powers_of_ten[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Any 19 digits fit in a uint64_t, and so does 5^27. */
enum { SAFE_DIGITS = 19, WORD_FIVES = 27 };

static const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

/* The same, and quicker where there are many, as in the fraction of a double that is spelt whole.
 */
static const char *scan_fraction(const char *at, const char *end, uint64_t *value)
{
    for (uint64_t others; end - at >= 8; at += 8) {
        uint64_t digits = load_eight_digits(at, &others);
        if (others)
            break;
        *value = *value * 100000000 + join_eight_digits(digits);
    }
    return scan_digits(at, end, value);
}

static double parse_slowly(struct text text)
{
    char small[64];
    char *copy = text.length < sizeof small ? small : memory_zeroed(text.length + 1, 1);

    for (size_t i = 0; i < text.length; i++)
        copy[i] = (char)(text.at[i] == ',' ? '.' : text.at[i]);
    copy[text.length] = '\0';
    double value = strtod(copy, NULL);
    if (copy != small)
        free(copy);
    return value;
}

static struct number parse_infinity(struct text word, bool negative)
{
    if (text_is_any_case(word, "inf") || text_is_any_case(word, "infinity"))
        return (struct number){SPELLING_REAL, 0, negative ? -INFINITY : INFINITY};
    return (struct number){0};
}

/* Reads what follows the E. NULL if that is no exponent. */
static const char *scan_exponent(const char *at, const char *end, int64_t *exponent)
{
    bool negative = at < end && *at == '-';
    const char *digits = at + (negative || (at < end && *at == '+'));
    uint64_t size = 0;

    at = scan_digits(digits, end, &size);
    if (at - digits > 9)
        size = INT32_MAX;
    *exponent += negative ? -(int64_t)size : (int64_t)size;
    return at == digits ? NULL : at;
}

/*
 * Of mantissa / 10^places, where 5^places fits in a word. The quotient has 63 bits or more, so with
 * its last one set for any remainder it rounds as the exact value does.
 */
static double divide_exactly(uint64_t mantissa, unsigned places)
{
    uint64_t fives = (uint64_t)(powers_of_ten[places / 2] / (double)(1U << places / 2));

    fives *= fives * (places % 2 ? 5 : 1);
    unsigned shift = 63 + word_width(fives) - word_width(mantissa);
    uint128_t dividend = (uint128_t)mantissa << shift;
    uint64_t quotient = (uint64_t)(dividend / fives);
    uint64_t exponent = (uint64_t)(1023 - shift - places) << 52;
    double unit;

    memcpy(&unit, &exponent, sizeof unit);
    return (double)(quotient | ((uint64_t)dividend != quotient * fives)) * unit;
}

/* Leading zeros do not count, as they add nothing to the mantissa. */
static bool has_safe_digits(const char *at, const char *end, int64_t digits)
{
    for (; digits > SAFE_DIGITS && at < end && (*at == '0' || !is_digit(*at)); at++)
        digits -= *at == '0';
    return digits <= SAFE_DIGITS;
}

ALWAYS_INLINE struct number parse(struct text text, bool valued)
{
    if (!text.length)
        return (struct number){0};
    const char *end = text.at + text.length;
    bool negative = *text.at == '-';
    const char *start = text.at + (negative || *text.at == '+');
    struct number number = {.spelling = SPELLING_INTEGER};
    uint64_t mantissa = 0;
    int64_t exponent = 0;

    const char *at = scan_digits(start, end, &mantissa);
    int64_t digits = at - start;
    bool padded = digits > 1 && *start == '0';
    if (at < end && (*at == '.' || *at == ',')) {
        const char *fraction = at + 1;
        number.spelling = *at == '.' ? SPELLING_REAL : SPELLING_COMMA;
        at = scan_fraction(fraction, end, &mantissa);
        exponent = fraction - at;
        digits -= exponent;
    }
    if (!digits)
        return parse_infinity((struct text){start, (size_t)(end - start)}, negative);
    if (at + 1 < end && (*at == 'e' || *at == 'E')) {
        if (number.spelling == SPELLING_INTEGER)
            number.spelling = is_digit(at[1]) ? SPELLING_CODE : SPELLING_REAL;
        at = scan_exponent(at + 1, end, &exponent);
    }
    if (at != end)
        return (struct number){0};

    if (number.spelling == SPELLING_INTEGER) {
        number.integer = (int64_t)(negative ? -mantissa : mantissa);
        if (digits > SAFE_DIGITS || mantissa > (uint64_t)INT64_MAX + negative)
            number.spelling = SPELLING_CODE;
        else if (padded)
            number.spelling = SPELLING_PADDED;
    }
    if (!valued)
        return number;
    bool safe = has_safe_digits(start, end, digits);
    /* Clinger's fast path: one operation on two exact operands is correctly rounded. */
    if (safe && mantissa <= 1ULL << 53 && llabs(exponent) < EXACT_POWERS) {
        double scale = powers_of_ten[llabs(exponent)];
        number.real = exponent < 0 ? (double)mantissa / scale : (double)mantissa * scale;
    } else if (safe && mantissa && -WORD_FIVES <= exponent && exponent <= 0) {
        number.real = divide_exactly(mantissa, (unsigned)-exponent);
    } else {
        number.real = parse_slowly(text);
    }
    number.real = copysign(number.real, 0.5 - negative);
    return number;
}

struct number number_parse(struct text text)
{
    return parse(text, true);
}

enum spelling number_spelling(struct text text)
{
    return parse(text, false).spelling;
}

/* Writes backwards from `end`, and gives the start. */
static char *spell_digits(uint64_t value, char *end)
{
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

void bytes_put_integer(byte_array *bytes, int64_t value)
{
    enum { LONGEST = 24 };
    char digits[2 * LONGEST] = {0};
    char *start = spell_digits(value < 0 ? -(uint64_t)value : (uint64_t)value, digits + LONGEST);

    if (value < 0)
        *--start = '-';
    memcpy(array_reserve(bytes, LONGEST), start, LONGEST);
    bytes->count += (size_t)(digits + LONGEST - start);
}

struct decimal {
    uint64_t digits;
    int exponent;
};

/*
 * Every real between `value` and halfway to its neighbours reads back as `value`. That interval is
 * scaled to integers of 17 or 18 digits, exactly, and digits are dropped while it still holds one.
 * False outside about 1e-14 to 1e15, where 128 bits do not suffice.
 */
static bool shorten_exactly(double value, struct decimal *out)
{
    int binary;
    uint64_t mantissa = (uint64_t)(frexp(value, &binary) * 0x1p53);
    int scale = 16 - (int)floor((binary - 1) * 0.30102999566398120);
    int shift = 55 - binary - scale;
    if (scale < 0 || scale > 31 || shift < 2)
        return false;

    uint128_t fives = 1;
    for (int i = 0; i < scale; i++)
        fives *= 5;
    uint128_t centre = fives * 4 * mantissa;
    uint64_t low = (uint64_t)((centre - (mantissa == 1ULL << 52 ? 1 : 2) * fives) >> shift);
    uint64_t high = (uint64_t)((centre + 2 * fives) >> shift);
    uint64_t digits = (uint64_t)(centre >> shift);
    bool round_up = centre >> (shift - 1) & 1;

    for (; low / 10 < high / 10; scale--) {
        round_up = digits % 10 >= 5;
        digits /= 10;
        low /= 10;
        high /= 10;
    }
    *out = (struct decimal){digits + (digits == low || (round_up && digits < high)), -scale};
    return true;
}

static struct decimal shorten_by_trial(double value)
{
    char text[32];
    int decimals = value < 0x1p-1022 ? 0 : 14;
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

static void put_decimal(byte_array *bytes, struct decimal decimal)
{
    static const char zeros[] = "0000000000000000";
    char buffer[24];
    const char *digits = spell_digits(decimal.digits, buffer + sizeof buffer);
    int count = (int)(buffer + sizeof buffer - digits);
    int whole = count + decimal.exponent;
    bool scientific = whole < -3 || whole > 16;
    int before = scientific ? 1 : MIN(MAX(whole, 0), count);

    bytes_put(bytes, before ? digits : zeros, (size_t)MAX(before, 1));
    if (before < count) {
        bytes_put_char(bytes, '.');
        bytes_put(bytes, zeros, before ? 0 : (size_t)-whole);
        bytes_put(bytes, digits + before, (size_t)(count - before));
    }
    if (scientific)
        bytes_printf(bytes, "e%+03d", whole - 1);
    else if (whole > count)
        bytes_put(bytes, zeros, (size_t)(whole - count));
}

void bytes_put_real(byte_array *bytes, double value)
{
    struct decimal decimal = {0};

    if (signbit(value) && !isnan(value))
        bytes_put_char(bytes, '-');
    if (!isfinite(value)) {
        bytes_put_string(bytes, isnan(value) ? "NaN" : "Inf");
        return;
    }
    if (value != 0 && !shorten_exactly(fabs(value), &decimal))
        decimal = shorten_by_trial(fabs(value));
    put_decimal(bytes, decimal);
}
