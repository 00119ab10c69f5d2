#include "lib/base/number.h"

#include <math.h>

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
