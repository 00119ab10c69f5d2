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
