#include "formats/infer/cell.h"

bool column_type_parse(const char *setting, void *options)
{
    const char *equals = strrchr(setting, '=');

    for (enum type type = TYPE_INT; equals && type <= TYPE_NOMINAL; type++) {
        if (strcmp(equals + 1, type_names[type]) == 0) {
            struct text column = {setting, (size_t)(equals - setting)};
            array_push(&((struct cell_options *)options)->types,
                       (struct column_type){column, type});
            return true;
        }
    }
    return fail("write COLUMN=int, float, string or nominal");
}

void cell_unescape(struct cell cell, byte_array *out)
{
    for (size_t i = 0; i < cell.text.length; i++) {
        i += cell.escape && cell.text.at[i] == cell.escape && i + 1 < cell.text.length &&
             cell.text.at[i + 1] == '"';
        bytes_put_char(out, cell.text.at[i]);
    }
}

bool cell_is_missing(struct cell cell, const struct cell_options *options)
{
    static const char *const usual[] = {"?",   "NA",   "N/A",  "n/a", "NaN",
                                        "nan", "null", "NULL", "#N/A"};

    if (text_is_among(cell.text, &options->missing))
        return true;
    if (cell.type == CELL_STRING)
        return false;
    if (!cell.text.length || cell.text.length > 4 || is_digit(cell.text.at[cell.text.length - 1]))
        return !cell.text.length;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (text_is(cell.text, usual[i]))
            return true;
    return false;
}

bool cell_is_number(struct cell cell)
{
    if (number_spelling(cell.text) != SPELLING_NONE)
        return true;
    struct formatted_number formatted = formatted_number_parse(cell.text, 0);
    return formatted.number.spelling != SPELLING_NONE && !formatted.amount && !formatted.address;
}
