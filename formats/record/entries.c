#include "formats/record/entries.h"

static void add_labels(struct entries *entries, const struct table *labels, size_t column)
{
    byte_array label = {0};

    entries->offered = true;
    for (size_t entry = 0; entry < labels->records.count; entry++) {
        label.count = 0;
        table_label(labels, entry, &label);
        size_t code = dictionary_add(&entries->labels, (struct text){label.at, label.count});
        if (code == entries->selectors.count)
            array_push(&entries->selectors, (struct selector){column, entry, TYPE_FLOAT});
    }
    array_free(&label);
}

void entries_init(struct entries *entries, const struct schema *schema)
{
    *entries = (struct entries){.schema = schema};
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SPARSE)
            add_labels(entries, schema->at[c]->labels, c);
}

bool entries_find(struct entries *entries, struct selector *selector, struct text label)
{
    if (!entries->offered)
        return selector_find_number(selector, entries->schema, label);
    size_t code = dictionary_find(&entries->labels, label);
    *selector = code < entries->selectors.count ? entries->selectors.at[code]
                                                : (struct selector){.column = NO_COLUMN};
    entries->absent += selector->column == NO_COLUMN;
    return true;
}

void entries_report(const struct entries *entries)
{
    if (entries->absent)
        warn("the input's vocabulary lacks %zu term%s that the model uses, taken as 0",
             entries->absent, PLURAL(entries->absent));
}

void entries_free(struct entries *entries)
{
    dictionary_free(&entries->labels);
    array_free(&entries->selectors);
}
