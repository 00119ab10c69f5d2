/* Numbers to and from decimal text: exact both ways, and the same in every locale. */
#ifndef ADIT_BASE_NUMBER_H
#define ADIT_BASE_NUMBER_H

#include <math.h>

#include "lib/base/text.h"

/* How a text spells a number, which tells quantities from codes that only look like them. */
enum spelling {
    SPELLING_NONE,    /* not a number */
    SPELLING_INTEGER, /* -12, and it fits in 64 bits */
    SPELLING_REAL,    /* 1.5, 1e-07, Inf */
    SPELLING_COMMA,   /* 1,5 */
    SPELLING_PADDED,  /* 007 */
    SPELLING_CODE,    /* 1E5, or too many digits for an integer */
};

struct number {
    enum spelling spelling;
    int64_t integer; /* for SPELLING_INTEGER and SPELLING_PADDED */
    double real;     /* correctly rounded */
};

/* The whole text must be the number. */
struct number number_parse(struct text text);

/* The same, without the cost of its value. */
enum spelling number_spelling(struct text text);

/* A whole number from 1, or else 0. */
static inline size_t number_parse_count(struct text text)
{
    struct number number = number_parse(text);

    return number.spelling == SPELLING_INTEGER && number.integer > 0 ? (size_t)number.integer : 0;
}

/* Whether it is a number wherever nothing is known of decimal commas. */
static inline bool number_is_plain(struct number number)
{
    return number.spelling != SPELLING_NONE && number.spelling != SPELLING_COMMA;
}

/* The powers of ten that a double holds exactly. */
enum { EXACT_POWERS = 23 };
extern const double powers_of_ten[EXACT_POWERS];

/* Whether `value` is exactly `*scaled / scale`, as a number written with so many decimals is. */
static inline bool number_scales_exactly(double value, double scale, int64_t *scaled)
{
    double rounded = value * scale + 0x1.8p52 - 0x1.8p52;

    if (!(fabs(rounded) < 0x1p50) || rounded / scale != value)
        return false;
    *scaled = (int64_t)rounded;
    return true;
}

void bytes_put_integer(byte_array *bytes, int64_t value);

/* The fewest digits that read back as `value`; Inf, -Inf or NaN if it is not finite. */
void bytes_put_real(byte_array *bytes, double value);

#endif
