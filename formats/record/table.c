#include "formats/record/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/number.h"

struct table *table_create(const char *name)
{
    struct table *table = memory_zeroed(1, sizeof *table);

    table->owners = 1;
    table->name = memory_string(name);
    return table;
}

struct table *table_create_labels(const char *name)
{
    struct table *table = table_create(name);

    schema_add(&table->schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    batch_reset(&table->records, &table->schema);
    return table;
}

void table_add_label(struct table *table, struct text label)
{
    column_add_text(batch_column(&table->records, 0), label);
    batch_end_records(&table->records, 1, table->records.count + 1);
}

struct table *table_create_report(const char *name, const struct column_spec *headings)
{
    struct table *table = table_create(name);

    for (; headings->name; headings++)
        schema_add(&table->schema, headings->name, headings->type, ROLE_ANNOTATION);
    batch_reset(&table->records, &table->schema);
    return table;
}

bool schema_follows(const struct schema *schema, const struct column_spec *headings)
{
    size_t c = 0;

    while (c < schema->count && headings[c].name && schema->at[c]->type == headings[c].type &&
           strcmp(schema->at[c]->name, headings[c].name) == 0)
        c++;
    return c == schema->count && !headings[c].name;
}

void table_add_numbers(struct table *table, const double *values)
{
    for (size_t c = 0; c < table->schema.count; c++) {
        struct column *column = batch_column(&table->records, c);
        if (!type_is_number(column->field->type))
            continue;
        if (column->field->type == TYPE_FLOAT)
            column_add_real(column, *values);
        else if (isnan(*values))
            column_add_missing(column);
        else
            column_add_integer(column, (int64_t)*values);
        values++;
    }
    batch_end_records(&table->records, 1, table->records.count + 1);
}

struct table *table_share(struct table *table)
{
    if (table)
        table->owners++;
    return table;
}

void table_release(struct table *table)
{
    if (!table || --table->owners)
        return;
    if (table->bits)
        bit_matrix_free(table->bits);
    batch_free(&table->records);
    schema_free(&table->schema);
    free(table->bits);
    free(table->name);
    free(table);
}

void table_label(const struct table *table, size_t row, byte_array *out)
{
    const struct column *first = table->schema.count ? batch_column(&table->records, 0) : NULL;
    bool named = first && !column_is_missing(first, row);

    if (named && type_is_text(first->field->type))
        bytes_put_text(out, column_text(first, row));
    else if (named && first->field->type == TYPE_INT)
        bytes_put_integer(out, first->integers.at[row]);
    else if (named && first->field->unit)
        bytes_put_iso8601(out, first->reals.at[row], first->field->unit);
    else
        bytes_put_integer(out, table->records.origins.at[row]);
}

uint64_t table_hash(struct table *table)
{
    const struct batch *records = &table->records;
    byte_array bytes = {0};
    XXH3_state_t state;

    if (table->hash)
        return table->hash;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t row = 0; row < records->count; row++) {
        bytes_put(&bytes, &records->origins.at[row], sizeof(int64_t));
        for (size_t c = 0; c < records->width; c++)
            column_put_canonical(&bytes, batch_column(records, c), row);
        if (bytes.count >= 16 * KIB || row + 1 == records->count) {
            XXH3_64bits_update(&state, bytes.at, bytes.count);
            bytes.count = 0;
        }
    }
    array_free(&bytes);
    return table->hash = XXH3_64bits_digest(&state);
}

bool table_equal(struct table *table, struct table *other)
{
    if (table == other || !table || !other)
        return table == other;
    return table_hash(table) == table_hash(other) && table->records.count == other->records.count &&
           schema_agrees(&table->schema, &other->schema);
}

bool table_index_bits(struct table *table)
{
    size_t c = 0;

    if (table->bits)
        return true;
    while (c < table->schema.count && table->schema.at[c]->type != TYPE_SET)
        c++;
    if (c == table->schema.count)
        return fail("table '%s' has no set column to seed biclusters from", table->name);

    struct column *sets = batch_column(&table->records, c);
    ALLOCATE(table->bits, 1);
    if (!column_expand(sets) ||
        !bit_matrix_init(table->bits, sets->count, sets->field->labels->records.count))
        return false;
    for (size_t row = 0; row < sets->count; row++)
        bit_matrix_set_row(table->bits, row, column_indices(sets, row), column_size(sets, row));
    return true;
}

void tables_add_referred(table_array *tables, const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++) {
        tables_add(tables, schema->at[c]->labels);
        tables_add(tables, schema->at[c]->seeds);
    }
}

void tables_add(table_array *tables, struct table *table)
{
    if (!table || tables_number(tables, table))
        return;
    tables_add_referred(tables, &table->schema);
    array_push(tables, table_share(table));
}

void tables_add_all(table_array *tables, const table_array *from)
{
    for (size_t i = 0; i < from->count; i++)
        tables_add(tables, from->at[i]);
}

size_t tables_number(const table_array *tables, const struct table *table)
{
    for (size_t i = 0; i < tables->count; i++)
        if (tables->at[i] == table)
            return i + 1;
    return 0;
}

void tables_free(table_array *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        table_release(tables->at[i]);
    array_free(tables);
}
