#include "formats/text/hints.h"

#include "formats/read/scanner.h"
#include "formats/record/schema.h"

static void hint(string_array *types, const char *column, enum type type)
{
    byte_array setting = {0};

    bytes_printf(&setting, "%s=%s", column, type_names[type]);
    array_push(types, setting.at);
}

void hint_numbers(string_array *types, const char *column)
{
    hint(types, column, TYPE_FLOAT);
}

/* Nominal keeps a value such as NA from being read as missing. */
void hint_categories(string_array *types, const char *column, const struct dictionary *values)
{
    enum type type = TYPE_STRING;

    for (size_t code = 0; code < values->count; code++)
        if (cell_is_missing((struct cell){.text = dictionary_text(values, code)},
                            &(string_array){0}))
            type = TYPE_NOMINAL;
    hint(types, column, type);
}
