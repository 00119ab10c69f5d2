#include "formats/record/selector.h"

#include "lib/base/number.h"

struct lookup {
    struct selector found;
    size_t matches;
    struct nearest nearest;
};

static void consider(struct lookup *lookup, struct text name, struct selector selector)
{
    if (text_equal(name, lookup->nearest.typed) && !lookup->matches++)
        lookup->found = selector;
}

static void consider_entries(struct lookup *lookup, const struct table *labels, size_t column)
{
    byte_array label = {0};

    for (size_t entry = 0; entry < labels->records.count; entry++) {
        label.count = 0;
        table_label(labels, entry, &label);
        consider(lookup, (struct text){label.at, label.count},
                 (struct selector){column, entry, TYPE_FLOAT});
    }
    array_free(&label);
}

static bool fail_unknown(struct nearest *nearest, const struct schema *schema)
{
    size_t number = number_parse_count(nearest->typed);

    /* Columns have numbers for names only where there is no header. */
    if (number && number <= schema->count)
        return fail_usage(
            "no column '%zu': the one in that place is called '%s'; if the first line is data, and no header, read it with --no-header",
            number, schema->at[number - 1]->name);
    for (size_t c = 0; c < schema->count; c++) {
        const struct table *labels = schema->at[c]->labels;
        nearest_offer(nearest, text_of(schema->at[c]->name));
        if (!type_is_vector(schema->at[c]->type) || !labels->schema.count ||
            !type_is_text(labels->schema.at[0]->type))
            continue;
        for (size_t entry = 0; entry < labels->records.count; entry++)
            nearest_offer(nearest, column_text(batch_column(&labels->records, 0), entry));
    }
    if (!nearest->best.at)
        return fail_usage("no column '%.*s': the input has none", TEXT_ARGS(nearest->typed));
    return fail_usage("no column '%.*s'; the nearest is '%.*s'", TEXT_ARGS(nearest->typed),
                      TEXT_ARGS(nearest->best));
}

bool selector_find(struct selector *selector, const struct schema *schema, struct text name)
{
    struct lookup lookup = {.nearest.typed = name};

    for (size_t c = 0; c < schema->count; c++)
        consider(&lookup, text_of(schema->at[c]->name),
                 (struct selector){c, NO_COLUMN, schema->at[c]->type});
    for (size_t c = 0; c < schema->count && !lookup.matches; c++)
        if (type_is_vector(schema->at[c]->type))
            consider_entries(&lookup, schema->at[c]->labels, c);
    *selector = lookup.found;
    if (lookup.matches > 1)
        return fail_usage("%zu columns are called '%.*s'; rename them to tell them apart",
                          lookup.matches, TEXT_ARGS(name));
    return lookup.matches || fail_unknown(&lookup.nearest, schema);
}

bool field_lacks_numbers(const struct field *field)
{
    if (field->first_non_number)
        return fail("%s", field->first_non_number);
    return fail("column '%s' has the type %s, and numbers are needed", field->name,
                type_names[field->type]);
}

bool selector_find_number(struct selector *selector, const struct schema *schema, struct text name)
{
    return selector_find(selector, schema, name) &&
           (type_is_number(selector->type) || field_lacks_numbers(schema->at[selector->column]));
}

bool selector_find_scalar(struct selector *selector, const struct schema *schema, struct text name)
{
    return selector_find(selector, schema, name) &&
           (!type_has_labels(selector->type) ||
            fail_usage("column '%s' has the type %s, and text or numbers are needed",
                       schema->at[selector->column]->name, type_names[selector->type]));
}

struct text selector_text(struct selector selector, const struct batch *batch, size_t row,
                          byte_array *digits)
{
    const struct column *column = batch_column(batch, selector.column);

    if (type_is_text(selector.type))
        return column_text(column, row);
    double number = selector_number(selector, batch, row);
    if (isnan(number))
        return text_of("");
    digits->count = 0;
    if (selector.type == TYPE_INT)
        bytes_put_integer(digits, column->integers.at[row]);
    else
        bytes_put_iso8601(digits, number, column->field->unit);
    return (struct text){digits->at, digits->count};
}

static bool project(struct projection *projection, const struct schema *schema, struct text name)
{
    struct selector selector;

    if (!selector_find(&selector, schema, name))
        return false;
    array_push(&projection->from, selector);
    if (selector.entry == NO_COLUMN) {
        schema_share(&projection->schema, schema->at[selector.column]);
    } else {
        char *copy = text_copy(name);
        schema_add(&projection->schema, copy, TYPE_FLOAT, schema->at[selector.column]->role);
        free(copy);
    }
    return true;
}

bool projection_init(struct projection *projection, struct head *head, const char *names)
{
    *projection = (struct projection){0};
    if (schema_find(&head->schema, names) != NO_COLUMN) {
        if (!project(projection, &head->schema, text_of(names)))
            return false;
    } else {
        for (struct text rest = text_of(names); rest.at;)
            if (!project(projection, &head->schema, text_trim(text_split(&rest, ','))))
                return false;
    }
    struct schema former = head->schema;
    head->schema = (struct schema){0};
    schema_share_all(&head->schema, &projection->schema);
    head_forget_labels(head, &former);
    schema_free(&former);
    head_forget_absent(head);
    return true;
}

void projection_use_columns(const struct projection *projection, struct reader *reader)
{
    for (size_t c = 0; c < projection->from.count; c++)
        reader_use_column(reader, projection->from.at[c].column);
}

/* The new columns are built behind the old ones, and then change places with them. */
bool projection_apply(void *context, struct batch *batch, size_t slot)
{
    const struct projection *projection = context;
    size_t width = batch->width;

    (void)slot;
    for (size_t c = 0; c < projection->from.count; c++) {
        struct selector from = projection->from.at[c];
        struct column *column = batch_reset_column(batch, width + c, projection->schema.at[c]);
        if (from.entry == NO_COLUMN)
            column_copy(column, batch_column(batch, from.column), 0, batch->count);
        else
            for (size_t row = 0; row < batch->count; row++)
                column_add_real(column, selector_number(from, batch, row));
    }
    for (size_t c = 0; c < projection->from.count; c++)
        SWAP(struct column, batch->columns.at[c], batch->columns.at[width + c]);
    batch->width = projection->from.count;
    return true;
}

void projection_free(struct projection *projection)
{
    array_free(&projection->from);
    schema_free(&projection->schema);
}
