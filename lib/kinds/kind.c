#include "lib/kinds/kind.h"

static const struct column *find_column(const struct table *table, const char *name, enum type type,
                                        enum type other_type)
{
    size_t c = table ? schema_find(&table->schema, name) : NO_COLUMN;

    if (c == NO_COLUMN ||
        (table->schema.at[c]->type != type && table->schema.at[c]->type != other_type))
        return NULL;
    return batch_column(&table->records, c);
}

const struct column *table_numbers(const struct table *table, const char *name)
{
    return find_column(table, name, TYPE_INT, TYPE_FLOAT);
}

const struct column *table_texts(const struct table *table, const char *name)
{
    return find_column(table, name, TYPE_STRING, TYPE_NOMINAL);
}

const struct column *table_sets(const struct table *table, const char *name)
{
    return find_column(table, name, TYPE_SET, TYPE_SET);
}

double summary_number(const struct head *head, const char *name)
{
    const struct column *values = table_numbers(side_data_find(&head->side_data, "summary"), name);

    return values && values->count ? column_number(values, 0) : NAN;
}
