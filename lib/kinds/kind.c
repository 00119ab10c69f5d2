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

void put_paragraph(byte_array *out, struct text rest, size_t width)
{
    for (size_t used = 0; rest.at;) {
        struct text word = text_split(&rest, ' ');
        bool fits = used + 1 + word.length <= width;
        bytes_put_string(out, !used ? "" : fits ? " " : "\n");
        bytes_put_visible(out, word);
        used = (used && fits ? used + 1 : 0) + word.length;
    }
    bytes_put_char(out, '\n');
}
