#include "lib/itemize/itemize.h"

#include <unistd.h>

#include "lib/itemize/hierarchy.h"
#include "lib/itemize/naming.h"

static bool is_baskets(const struct reader *input)
{
    const struct schema *schema = &input->head.schema;

    return strcmp(input->head.kind, "baskets") == 0 && schema->count == 2 &&
           schema_find(schema, "name") == BASKET_NAME &&
           schema_find_type(schema, TYPE_SET, "items") == BASKET_ITEMS;
}

/* Such a table cannot be a list of baskets or of their items. */
static bool declares_categories(const struct reader *input)
{
    return input->wide || schema_find_type(&input->head.schema, TYPE_NOMINAL, "") != NO_COLUMN;
}

/* A result's first set is its main one, but the order of a table's columns says nothing. */
static bool check_only_set(const struct head *head, size_t sets)
{
    const struct schema *schema = &head->schema;
    const char *name = schema->at[sets]->name;

    if (strcmp(head->kind, "table") != 0 || strcmp(name, "items") == 0)
        return true;
    for (size_t c = sets + 1; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SET && schema->at[c]->role == ROLE_DATA)
            return fail(
                "the arrays in '%s' and those in '%s' could both be the baskets; make the others text with --type COL=string",
                name, schema->at[c]->name);
    return true;
}

static bool gather(struct basket_buffer *buffer, struct naming *naming, struct reader *input,
                   const struct itemize_options *options)
{
    size_t sets = schema_find_type(&input->head.schema, TYPE_SET, "items");

    if (options->item)
        return long_table_gather(buffer, naming, input, options);
    if (input->read_baskets && (options->values || options->presence))
        return fail_usage("--values and --presence are not for sparse rows; pass the file through "
                          "adit-import first");
    if (input->read_baskets)
        return input->read_baskets(input, options->name, &options->ignored, buffer);
    if (options->wide || (sets == NO_COLUMN && declares_categories(input)))
        return wide_table_gather(buffer, input, options);
    if (sets != NO_COLUMN)
        return check_only_set(&input->head, sets) && sets_gather(buffer, input, sets);
    return fail(
        "the input is a table, not baskets; use itemize --basket COL --item COL for one "
        "item a line, --item COL --split CHAR for a list in one cell, --wide for one basket a row, or --baskets if each line is a basket after all");
}

/* Only then can a column describe each item. */
static bool has_items_singly(const struct itemize_options *options)
{
    return options->item && !options->split;
}

static bool check_names_file(const struct reader *input, const struct itemize_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct nearest nearest = {.typed = text_of(options->names)};

    if (strcmp(options->names, "-") == 0 || access(options->names, F_OK) == 0)
        return true;
    for (size_t c = 0; has_items_singly(options) && c < schema->count; c++)
        nearest_offer(&nearest, text_of(schema->at[c]->name));
    if (options->split)
        return fail_usage("--names '%s' is no file, as it must be with --split", options->names);
    if (!nearest.best.at)
        return fail_usage("--names '%s' is neither a file nor a column of a long table",
                          options->names);
    return fail_usage("--names '%s' is neither a column nor a file; the nearest column is '%.*s'",
                      options->names, TEXT_ARGS(nearest.best));
}

/* Leaves what the items were called before in `codes`, if a hierarchy may need that. */
static bool gather_named(struct basket_buffer *buffer, struct dictionary *codes,
                         struct reader *input, const struct itemize_options *options)
{
    struct naming naming = {0};
    bool ok;

    if (!options->names)
        return gather(buffer, NULL, input, options);
    if (has_items_singly(options) && schema_find(&input->head.schema, options->names) != NO_COLUMN)
        ok = gather(buffer, &naming, input, options);
    else
        ok = check_names_file(input, options) && gather(buffer, NULL, input, options) &&
             naming_read(&naming, options->names, &buffer->labels.texts);
    if (ok && options->hierarchy)
        dictionary_add_all(codes, &buffer->labels.texts);
    if (ok)
        naming_apply(&naming, &buffer->labels);
    naming_free(&naming);
    return ok;
}

struct reader *itemize(struct reader *input, const struct itemize_options *options)
{
    struct reader *baskets = NULL;
    struct basket_buffer buffer;
    struct dictionary codes = {0};

    if (is_baskets(input) && !options->item && !options->wide && !options->names &&
        !options->hierarchy && !options->edges)
        return input;
    basket_buffer_init(&buffer);
    if (gather_named(&buffer, &codes, input, options) &&
        (!options->hierarchy ||
         hierarchy_apply(&buffer, &codes, options->hierarchy, options->level)))
        baskets = options->edges ? stars_open(&buffer, &input->head, options)
                                 : reader_of_basket_buffer(&buffer, &input->head);
    basket_buffer_free(&buffer);
    dictionary_free(&codes);
    return baskets;
}
