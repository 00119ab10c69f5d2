#include "lib/features/annotations.h"

#include "formats/record/selector.h"

/* For each label, its record in `from`, or DICTIONARY_ABSENT. */
static size_t *match_records(const struct table *labels, const struct table *from, size_t key)
{
    struct selector selector = {key, NO_COLUMN, from->schema.at[key]->type};
    size_t *matches = memory_zeroed(labels->records.count, sizeof *matches);
    struct dictionary names = {0};
    size_array first_records = {0};
    byte_array digits = {0};

    for (size_t row = 0; row < from->records.count; row++)
        if (dictionary_add(&names, selector_text(selector, &from->records, row, &digits)) ==
            first_records.count)
            array_push(&first_records, row);
    for (size_t i = 0; i < labels->records.count; i++) {
        size_t code = dictionary_find(&names, column_text(batch_column(&labels->records, 0), i));
        matches[i] = code < first_records.count ? first_records.at[code] : DICTIONARY_ABSENT;
    }
    dictionary_free(&names);
    array_free(&first_records);
    array_free(&digits);
    return matches;
}

void annotations_join(struct table *labels, const struct table *from, size_t key)
{
    size_t *matches = match_records(labels, from, key);

    for (size_t c = 0; c < from->schema.count; c++) {
        const struct column *values = batch_column(&from->records, c);
        if (c == key || !type_is_text(values->field->type))
            continue;
        const char *name = strcmp(values->field->name, "name") ? values->field->name : "other name";
        struct field *field = schema_add(&labels->schema, name, TYPE_STRING, ROLE_ANNOTATION);
        struct column *column = batch_reset_column(&labels->records, labels->records.width, field);
        for (size_t i = 0; i < labels->records.count; i++)
            if (matches[i] == DICTIONARY_ABSENT || column_is_missing(values, matches[i]))
                column_add_missing(column);
            else
                column_add_text(column, column_text(values, matches[i]));
    }
    free(matches);
}

void annotations_adopt(struct table *labels, struct head *input)
{
    const struct table *from = side_data_find(&input->side_data, labels->name);

    if (!from || !from->schema.count || !type_is_text(from->schema.at[0]->type))
        return;
    annotations_join(labels, from, 0);
    side_data_drop(&input->side_data, labels->name);
}
