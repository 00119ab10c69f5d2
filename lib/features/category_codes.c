#include "lib/features/category_codes.h"

#include "formats/infer/cell.h"
#include "lib/base/number.h"

#define AMBIGUOUS (DICTIONARY_ABSENT - 1)

/* Adding 0 makes the two zeros one. */
static struct text number_key(double *number)
{
    *number += 0.0;
    return (struct text){(const char *)number, sizeof *number};
}

/* What the reader of the new records would make of one of the model's values. */
static struct number read_value(const struct field *field, struct text value)
{
    if (!field->unit)
        return number_spelling(value) ? number_parse(value)
                                      : formatted_number_parse(value, 0).number;
    double seconds = date_parse_as(value, field->unit, field->date_order);
    return (struct number){isnan(seconds) ? SPELLING_NONE : SPELLING_REAL, .real = seconds};
}

/*
 * Indexes the values that are codes, such as 007, or else the other numbers. A reader keeps codes
 * as text, so a cell that arrives as 7 was spelt 7.0 rather than 007: index the codes last.
 */
static void index_numbers(struct category_codes *category, bool codes)
{
    size_t taken = category->numbers.count;

    for (size_t code = 0; code < category->values->count; code++) {
        struct number number = read_value(category->field, dictionary_text(category->values, code));
        if (number.spelling == SPELLING_NONE ||
            codes != (number.spelling == SPELLING_PADDED || number.spelling == SPELLING_CODE))
            continue;
        size_t index = dictionary_add(&category->numbers, number_key(&number.real));
        if (index == category->number_codes.count)
            array_push(&category->number_codes, code);
        else if (index >= taken)
            category->number_codes.at[index] = AMBIGUOUS;
    }
}

/* Only a declared value can be NA in a table of text. Any other NA was read as missing. */
void category_codes_prepare(struct category_codes *category)
{
    const struct dictionary *values = category->values;

    category->missing = NAN;
    for (size_t code = values->count; category->from.type != TYPE_NOMINAL && code--;)
        if (dictionary_text(values, code).length &&
            cell_marks_missing(dictionary_text(values, code)))
            category->missing = (double)code;
    if (!type_is_text(category->from.type)) {
        index_numbers(category, false);
        index_numbers(category, true);
    }
}

static size_t find_text(const struct dictionary *values, struct text text)
{
    size_t code = dictionary_find(values, text);

    return code != DICTIONARY_ABSENT ? code : dictionary_find(values, truth_respell(text, values));
}

/* Each of a nominal's values is looked up once. Adding 2 wraps DICTIONARY_ABSENT round to 1. */
static size_t find_nominal(size_array *by_code, const struct dictionary *values,
                           const struct column *column, size_t row)
{
    size_t code = (size_t)column->integers.at[row];

    array_pad(by_code, code + 1);
    if (!by_code->at[code])
        by_code->at[code] = find_text(values, column_text(column, row)) + 2;
    return by_code->at[code] - 2;
}

/* An int is tried by its digits first, since a double cannot tell long ones apart. */
static size_t find_number(const struct category_codes *category, const struct batch *records,
                          size_t row, byte_array *digits)
{
    double number = selector_number(category->from, records, row);

    if (category->from.type == TYPE_INT) {
        size_t code =
            dictionary_find(category->values, selector_text(category->from, records, row, digits));
        if (code != DICTIONARY_ABSENT || fabs(number) >= 0x1p53)
            return code;
    }
    size_t index = dictionary_find(&category->numbers, number_key(&number));
    return index == DICTIONARY_ABSENT ? index : category->number_codes.at[index];
}

static bool fail_ambiguous(const struct category_codes *category, const struct batch *records,
                           size_t row)
{
    return fail("row %lld: several of the model's values of '%s' spell the number %.15g; keep the "
                "spelling with --type '%s=string'",
                (long long)records->origins.at[row], category->name,
                selector_number(category->from, records, row), category->name);
}

bool category_codes_read(struct category_codes *category, size_array *by_code,
                         const struct batch *records, double *codes)
{
    const struct column *column = batch_column(records, category->from.column);
    const struct dictionary *values = category->values;
    enum type type = category->from.type;
    byte_array digits = {0};
    size_t code = 0;
    size_t unseen = 0;
    size_t gaps = 0;
    size_t row;

    for (row = 0; row < records->count && code != AMBIGUOUS; row++) {
        if (type_is_text(type) ? column_is_missing(column, row)
                               : isnan(selector_number(category->from, records, row))) {
            codes[row] = category->missing;
            gaps++;
            continue;
        }
        code = type == TYPE_NOMINAL  ? find_nominal(by_code, values, column, row)
               : type == TYPE_STRING ? find_text(values, column_text(column, row))
                                     : find_number(category, records, row, &digits);
        codes[row] = code == DICTIONARY_ABSENT ? UNSEEN_VALUE : (double)code;
        unseen += code == DICTIONARY_ABSENT;
    }
    category->unseen += unseen;
    category->gaps += gaps;
    array_free(&digits);
    return code != AMBIGUOUS || fail_ambiguous(category, records, row - 1);
}

void category_codes_report(const struct category_codes *category, const char *consequence)
{
    size_t unseen = category->unseen;
    size_t gaps = category->gaps;

    if (unseen)
        warn("column '%s' has %zu value%s that the model never saw, %s", category->name, unseen,
             PLURAL(unseen), consequence);
    if (gaps && !isnan(category->missing))
        warn("column '%s' has %zu missing value%s, taken as the model's category '%s'",
             category->name, gaps, PLURAL(gaps),
             dictionary_text(category->values, (size_t)category->missing).at);
}

void category_codes_free(struct category_codes *category)
{
    dictionary_free(&category->numbers);
    array_free(&category->number_codes);
}
