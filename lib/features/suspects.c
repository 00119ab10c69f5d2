#include "lib/features/suspects.h"

#include <utf8proc.h>

#include "lib/base/number.h"

/* A sentinel is at least so many times the size of any other number, unless it alone is below 0. */
enum { SENTINEL_RATIO = 10 };

/* Of two that ascend, once each is multiplied by `sign`. */
static void keep_outermost(double pair[2], double number, double sign)
{
    if (sign * number < sign * pair[0]) {
        pair[1] = pair[0];
        pair[0] = number;
    } else if (number != pair[0]) {
        pair[1] = number;
    }
}

void extremes_add(struct extremes *extremes, const double *numbers, size_t count, size_t step)
{
    struct extremes found = *extremes; /* a copy stays in registers */

    for (size_t i = 0; i < count; i++) {
        double number = numbers[i * step];
        if (number < found.low[1])
            keep_outermost(found.low, number, 1);
        if (number > found.high[1])
            keep_outermost(found.high, number, -1);
    }
    *extremes = found;
}

/* Such as 99, 999.9 or 99999. */
static bool is_all_nines(double size)
{
    byte_array digits = {0};

    bytes_put_real(&digits, size);
    bytes_put_char(&digits, '\0');
    bool nines = size >= 99 && strspn(digits.at, "9.") == strlen(digits.at);
    array_free(&digits);
    return nines;
}

/* The other numbers lie from `least` to `most`. */
static bool is_sentinel(double number, double least, double most)
{
    bool apart = (number < 0 && least >= 0) ||
                 fabs(number) >= SENTINEL_RATIO * fmax(fabs(least), fabs(most));

    return least <= most && apart && is_all_nines(fabs(number));
}

void suspects_check_numbers(struct suspects *suspects, struct text column,
                            const struct extremes *extremes)
{
    const double *low = extremes->low;
    const double *high = extremes->high;
    bool below = is_sentinel(low[0], low[1], high[0]);
    byte_array *out = below || is_sentinel(high[0], low[0], high[1])
                          ? name_list_next(&suspects->sentinels)
                          : NULL;

    if (!out)
        return;
    bytes_put_real(out, below ? low[0] : high[0]);
    bytes_printf(out, " in '%.*s'", TEXT_ARGS(column));
}

static struct text lower_case(struct text text, byte_array *room)
{
    uint32_t character;

    room->count = 0;
    for (size_t size; text.length && (size = text_decode(text, &character));) {
        bytes_put_utf8(room, (uint32_t)utf8proc_tolower((int32_t)character));
        text = (struct text){text.at + size, text.length - size};
    }
    bytes_put_text(room, text);
    return (struct text){room->at, room->count};
}

void suspects_check_values(struct suspects *suspects, struct text column,
                           const struct dictionary *values)
{
    struct dictionary lowered = {0};
    byte_array room = {0};

    for (size_t code = 0; code < values->count; code++) {
        struct text value = dictionary_text(values, code);
        size_t first = dictionary_add(&lowered, lower_case(value, &room));
        if (first == code)
            continue;
        byte_array *out = name_list_next(&suspects->cases);
        if (out)
            bytes_printf(out, "'%.*s' and '%.*s' in '%.*s'",
                         TEXT_ARGS(dictionary_text(values, first)), TEXT_ARGS(value),
                         TEXT_ARGS(column));
        break;
    }
    dictionary_free(&lowered);
    array_free(&room);
}

void suspects_report(struct suspects *suspects)
{
    suspects->sentinels.advice = "if it does, say so with --na";
    suspects->cases.advice = "each is a category of its own";
    name_list_warn(&suspects->sentinels, "found", "column",
                   "with a number that may mark missing values");
    name_list_warn(&suspects->cases, "found", "column", "with values that differ only in case");
}
