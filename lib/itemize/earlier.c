#include "lib/itemize/earlier.h"

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/base/name_list.h"

/* The column whose name, followed by = or by nothing, is the longest start of the label. */
static size_t find_column(const struct dictionary *columns, struct text label, size_t *length)
{
    for (*length = label.length; *length; --*length) {
        if (*length < label.length && label.at[*length] != '=')
            continue;
        size_t column = dictionary_find(columns, (struct text){label.at, *length});
        if (column != DICTIONARY_ABSENT)
            return column;
    }
    return DICTIONARY_ABSENT;
}

/* Says whether any item is of these columns. */
static bool share_items(const struct table *items, variable_array *variables, bool *presence)
{
    struct dictionary columns = {0};
    byte_array label = {0};
    size_t bare = 0;
    size_t valued = 0;

    for (size_t v = 0; v < variables->count; v++)
        dictionary_add(&columns, text_of(variables->at[v].name));
    for (size_t item = 0, length; item < items->records.count; item++) {
        label.count = 0;
        table_label(items, item, &label);
        size_t v = find_column(&columns, (struct text){label.at, label.count}, &length);
        if (v == DICTIONARY_ABSENT)
            continue;
        if (length < label.count)
            dictionary_add(&variables->at[v].earlier,
                           (struct text){label.at + length + 1, label.count - length - 1});
        *(length < label.count ? &valued : &bare) += 1;
    }
    dictionary_free(&columns);
    array_free(&label);
    *presence = bare;
    return bare + valued;
}

static void report_new_columns(const variable_array *variables)
{
    struct name_list unknown = {0};

    for (size_t v = 0; v < variables->count; v++) {
        const struct variable *variable = &variables->at[v];
        byte_array *names =
            variable->category || variable->earlier.count ? NULL : name_list_next(&unknown);
        if (names)
            bytes_put_string(names, variable->name);
    }
    name_list_warn(&unknown, "made new bins for", "column", "that --like does not have");
}

bool earlier_read(const char *path, variable_array *variables, bool *presence)
{
    struct reader *reader = input_open_stream(
        (char *const *)&path, 1, "--like takes the baskets that itemize wrote, or their rules");

    if (!reader)
        return false;
    const struct schema *schema = &reader->head.schema;
    size_t sets = schema_find_type(schema, TYPE_SET, "items");
    bool ok = (sets != NO_COLUMN && share_items(schema->at[sets]->labels, variables, presence)) ||
              fail("%s: none of its items comes from a column of this table; --like takes the "
                   "baskets that itemize --wide wrote, or their rules",
                   source_name(path));
    ok = ok && flow_copy(reader, NULL);
    reader_close(reader);
    if (ok && !*presence)
        report_new_columns(variables);
    return ok;
}
