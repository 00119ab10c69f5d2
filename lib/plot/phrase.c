#include "lib/plot/phrase.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/base/number.h"
#include "lib/plot/markup.h"

enum { MOST_EMS = 1500, MOST_MEMBERS = 12, CELL_DIGITS = 6 };

static const char *add_to_pool(string_array *pool, byte_array *bytes)
{
    bytes_put_char(bytes, '\0');
    array_push(pool, bytes->at);
    return bytes->at;
}

const char *phrase(string_array *pool, const char *format, ...)
{
    byte_array bytes = {0};
    va_list arguments;

    va_start(arguments, format);
    bytes_vprintf(&bytes, format, arguments);
    va_end(arguments);
    return add_to_pool(pool, &bytes);
}

const char *phrase_text(string_array *pool, struct text text)
{
    struct text start = markup_fit(text, MOST_EMS);
    byte_array bytes = {0};

    bytes_put_visible(&bytes, start);
    bytes_put_string(&bytes, start.length < text.length ? ELLIPSIS : "");
    return add_to_pool(pool, &bytes);
}

const char *phrase_count(string_array *pool, size_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", count);
    byte_array bytes = {0};

    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            bytes_put_char(&bytes, ',');
        bytes_put_char(&bytes, digits[i]);
    }
    return add_to_pool(pool, &bytes);
}

const char *phrase_amount(string_array *pool, size_t count, const char *noun)
{
    return phrase(pool, "%s %s%s", phrase_count(pool, count), noun, PLURAL(count));
}

const char *phrase_number(string_array *pool, double value, int digits)
{
    double size = round(fabs(value));

    if (isnan(value))
        return "missing";
    if ((size >= pow(10, digits - 1) || size == fabs(value)) && size < 1e12)
        return phrase(pool, "%s%s", value < 0 ? "-" : "", phrase_count(pool, (size_t)size));
    return phrase(pool, "%.*g", digits, value + 0.0);
}

const char *phrase_percent(string_array *pool, double share)
{
    double nearest = fmin(share, 1 - share);
    int decimals = nearest > 0 ? (int)fmin(fmax(-log10(nearest) - 1, 1), 6) : 0;

    return phrase(pool, "%.*f%%", decimals, 100 * share);
}

const char *phrase_quantity(string_array *pool, double value, enum unit unit)
{
    byte_array bytes = {0};

    if (!date_in_range(value, unit))
        return phrase_number(pool, value, CELL_DIGITS);
    bytes_put_iso8601(&bytes, value, unit);
    return add_to_pool(pool, &bytes);
}

const char *phrase_label(string_array *pool, const struct table *table, size_t row)
{
    byte_array label = {0};

    table_label(table, row, &label);
    const char *kept = phrase_text(pool, (struct text){label.at, label.count});
    array_free(&label);
    return kept;
}

/* Quotes keep a member's own commas apart from those of the list. */
static const char *phrase_member(string_array *pool, const struct table *labels, size_t index)
{
    const char *label = phrase_label(pool, labels, index);

    return strchr(label, ',') ? phrase(pool, "“%s”", label) : label;
}

static const char *phrase_list(string_array *pool, const struct column *column, size_t row)
{
    const struct field *field = column->field;
    size_t size = column_size(column, row);
    string_array parts = {0};
    byte_array bytes = {0};

    for (size_t i = 0; i < MIN(size, MOST_MEMBERS); i++) {
        bytes_put_string(&bytes, i ? ", " : "");
        if (field->type != TYPE_DENSE)
            bytes_put_string(&bytes,
                             phrase_member(&parts, field->labels, column_indices(column, row)[i]));
        if (field->type != TYPE_SET)
            bytes_printf(&bytes, "%s%s", field->type == TYPE_SPARSE ? ":" : "",
                         phrase_number(&parts, column_entries(column, row)[i], 4));
    }
    if (size > MOST_MEMBERS)
        bytes_printf(&bytes, " and %s more", phrase_count(&parts, size - MOST_MEMBERS));
    strings_free(&parts);
    return add_to_pool(pool, &bytes);
}

const char *phrase_cell(string_array *pool, const struct column *column, size_t row)
{
    enum type type = column->field->type;
    byte_array digits = {0};

    if (column_is_missing(column, row))
        return "";
    if (type_is_text(type))
        return phrase_text(pool, column_text(column, row));
    if (type == TYPE_FLOAT)
        return phrase_quantity(pool, column->reals.at[row], column->field->unit);
    if (type != TYPE_INT)
        return phrase_list(pool, column, row);
    bytes_put_integer(&digits, column->integers.at[row]);
    return add_to_pool(pool, &digits);
}

const char *phrase_part(string_array *pool, const char *which, size_t shown, size_t total,
                        const char *noun)
{
    if (shown < total)
        return phrase(pool, "the %s%s of %s", which,
                      shown == 1 ? "" : phrase(pool, " %s", phrase_count(pool, shown)),
                      phrase_amount(pool, total, noun));
    if (total == 2)
        return phrase(pool, "both %ss", noun);
    return total == 1 ? phrase(pool, "the one %s", noun)
                      : phrase(pool, "all %s", phrase_amount(pool, total, noun));
}
