#include "lib/bicluster/bit_table.h"

#include "formats/record/flow.h"
#include "lib/bicluster/binarize.h"

struct gatherer {
    struct table *table;
    size_array columns; /* of the input, for each of the table's */
};

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct gatherer *gatherer = context;
    struct batch *records = &gatherer->table->records;

    (void)slot;
    for (size_t c = 0; c < records->width; c++)
        column_copy(batch_column(records, c), batch_column(batch, gatherer->columns.at[c]), 0,
                    batch->count);
    array_append(&records->origins, batch->origins.at, batch->count);
    records->count += batch->count;
    return records->count <= MAX_TABLE_RECORDS ||
           fail("the input has more than the limit of %zu rows", MAX_TABLE_RECORDS);
}

static bool read_sets(struct reader *reader, size_t sets, struct table *table)
{
    const struct schema *schema = &reader->head.schema;
    struct gatherer gatherer = {.table = table};
    struct flow flow = {.pipeline.name = "loading"};
    size_t values = NO_COLUMN;

    for (size_t c = schema->count; c--;)
        if (type_is_vector(schema->at[c]->type) &&
            schema->at[c]->labels == schema->at[sets]->labels)
            values = c;
    const size_t wanted[] = {schema_find_identifier(schema), values, sets};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (wanted[i] != NO_COLUMN) {
            array_push(&gatherer.columns, wanted[i]);
            schema_share(&table->schema, schema->at[wanted[i]]);
        }
    }
    batch_reset(&table->records, &table->schema);
    flow_read(&flow, reader);
    flow_add_ordered(&flow, "gather", gather, &gatherer);
    bool ok = flow_run(&flow, NULL);
    reader_number_table(reader, table);
    array_free(&gatherer.columns);
    return ok;
}

static bool binarize_if_binary(struct table *matrix)
{
    if (!matrix_is_binary(matrix))
        return fail("the input has values other than 0 and 1; pass it through binarize first");
    return binarize(matrix, &(struct binarize_options){0});
}

struct table *bit_table_read(struct reader *reader)
{
    size_t sets = schema_find_type(&reader->head.schema, TYPE_SET, "bits");
    struct table *table = sets == NO_COLUMN ? matrix_read(reader, &(struct matrix_options){0})
                                            : table_create("matrix");

    if (table && (sets == NO_COLUMN ? binarize_if_binary(table) : read_sets(reader, sets, table)) &&
        table_index_bits(table))
        return table;
    table_release(table);
    return NULL;
}
