#include "lib/synth/labels.h"

struct table *numbered_labels(const char *name, const char *prefix, size_t count)
{
    struct table *table = table_create_labels(name);
    byte_array label = {0};

    for (size_t i = 0; i < count; i++) {
        label.count = 0;
        bytes_printf(&label, "%s%zu", prefix, i + 1);
        table_add_label(table, (struct text){label.at, label.count});
    }
    array_free(&label);
    return table;
}

void add_numbered_floats(struct schema *schema, const char *prefix, size_t count)
{
    byte_array name = {0};

    for (size_t i = 0; i < count; i++) {
        name.count = 0;
        bytes_printf(&name, "%s%zu", prefix, i + 1);
        schema_add(schema, name.at, TYPE_FLOAT, ROLE_DATA);
    }
    array_free(&name);
}

void add_numbered_nominal(struct schema *schema, const char *name, const char *prefix, size_t first,
                          size_t count)
{
    struct field *field = schema_add(schema, name, TYPE_NOMINAL, ROLE_DATA);
    byte_array value = {0};

    for (size_t i = 0; i < count; i++) {
        value.count = 0;
        bytes_printf(&value, "%s%zu", prefix, first + i);
        dictionary_add(&field->values, (struct text){value.at, value.count});
    }
    array_free(&value);
}
