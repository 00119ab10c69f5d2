#include "formats/infer/cell.h"

bool column_type_parse(const char *setting, void *options)
{
    struct cell_options *cells = options;
    const char *equals = strrchr(setting, '=');

    for (enum type type = TYPE_INT; equals && type <= TYPE_NOMINAL; type++) {
        if (strcmp(equals + 1, type_names[type]) == 0) {
            struct text column = {setting, (size_t)(equals - setting)};
            for (size_t i = 0; i < cells->types.count; i++)
                if (text_equal(cells->types.at[i].column, column))
                    return fail("an earlier --type names that column; leave one of them out");
            array_push(&cells->types, (struct column_type){column, type});
            return true;
        }
    }
    return fail("write COLUMN=int, float, string or nominal");
}

bool missing_token_parse(const char *token, void *value)
{
    struct cell_options *options = value;
    struct number number = number_parse(text_of(token));

    array_push(&options->missing, (char *)token);
    if (number.spelling && !could_be_thousands(text_of(token), ','))
        array_push(&options->missing_numbers, number.real);
    return true;
}

void cell_unescape(struct cell cell, byte_array *out)
{
    const char *at = cell.text.at;
    const char *end = at + cell.text.length;

    for (const char *next = at;
         cell.escape && (next = memchr(next, cell.escape, (size_t)(end - next)));) {
        if (++next == end || *next != '"')
            continue;
        bytes_put(out, at, (size_t)(next - 1 - at));
        at = next++;
    }
    bytes_put(out, at, (size_t)(end - at));
}

static inline bool is_usual_mark(struct text text)
{
    switch (text.length) {
    case 0:
        return true;
    case 1:
        return text_is(text, "?");
    case 2:
        return text_is(text, "NA");
    case 3:
        return text_is(text, "N/A") || text_is(text, "n/a") || text_is(text, "NaN") ||
               text_is(text, "nan");
    case 4:
        return text_is(text, "null") || text_is(text, "NULL") || text_is(text, "#N/A");
    default:
        return false;
    }
}

bool cell_is_missing(struct cell cell, const struct cell_options *options)
{
    return text_is_among(cell.text, &options->missing) ||
           (cell.type != CELL_STRING && is_usual_mark(cell.text));
}

/* In any language, a spreadsheet's error is like #DIV/0! or #NAME?. LibreOffice has Err:502 too. */
static bool is_gap(struct text text)
{
    switch (*text.at) {
    case '.':
        return text_is(text, ".") || text_is(text, "..");
    case '\\':
        return text_is(text, "\\N");
    case 'N':
        return text_is(text, "None") || text_is(text, "NaT") || text_is(text, "NAN");
    case '<':
        return text_is(text, "<NA>");
    case 'E':
        return text.length == strlen("Err:502") && text_starts_with(text, "Err:5");
    case '#':
        return text.at[text.length - 1] == '!' || text.at[text.length - 1] == '?';
    default:
        return false;
    }
}

bool text_lacks_number(struct text text, const struct cell_options *options)
{
    if (is_usual_mark(text) || is_gap(text) || text_is_among(text, &options->missing))
        return true;
    if (!options->missing_numbers.count)
        return false;
    /* The value of 1,000 or 1.000 must wait for its column's decimal mark. */
    struct number number = number_parse(text);
    return number.spelling && number_marks_missing(number.real, options) &&
           !formatted_number_of_plain(text, number.spelling).either;
}

static const char *const truth_spellings[][3] = {
    [TRUTH_FALSE] = {"false", "False", "FALSE"}, [TRUTH_TRUE] = {"true", "True", "TRUE"}};

enum truth truth_of(struct text text)
{
    if (text.length != strlen("true") && text.length != strlen("false"))
        return TRUTH_NONE;
    enum truth truth = text.length == strlen("true") ? TRUTH_TRUE : TRUTH_FALSE;
    for (size_t i = 0; i < COUNT_OF(*truth_spellings); i++)
        if (memcmp(text.at, truth_spellings[truth][i], text.length) == 0)
            return truth;
    return TRUTH_NONE;
}

struct text truth_respell(struct text text, const struct dictionary *values)
{
    enum truth truth = truth_of(text);

    if (!truth || dictionary_find(values, text) != DICTIONARY_ABSENT)
        return text;
    for (size_t i = 0; i < COUNT_OF(*truth_spellings); i++)
        if (dictionary_find(values, text_of(truth_spellings[truth][i])) != DICTIONARY_ABSENT)
            return text_of(truth_spellings[truth][i]);
    return text;
}

bool cell_is_number(struct cell cell)
{
    if (number_spelling(cell.text) != SPELLING_NONE)
        return true;
    struct formatted_number formatted = formatted_number_parse(cell.text, 0);
    return formatted.number.spelling != SPELLING_NONE && !formatted.lookalike;
}
