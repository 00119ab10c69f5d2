/*
 * Writes streams that no tool makes: every column type with missing values, a table after the
 * records and unknown chunks. The argument picks a variant.
 */
#include <unistd.h>

#include "formats/record/flow.h"
#include "formats/stream/chunk.h"
#include "formats/stream/stream.h"
#include "lib/base/number.h"
#include "lib/bicluster/bibit.h"
#include "lib/bicluster/binarize.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "tests/unit/check.h"

static struct table *labels_of(const char *name, const char *list)
{
    struct table *table = table_create_labels(name);

    for (struct text rest = text_of(list); rest.at;)
        table_add_label(table, text_split(&rest, ' '));
    return table;
}

static void add_list(struct column *column, const uint32_t *indices, const double *entries,
                     size_t size)
{
    if (indices)
        array_append(&column->indices, indices, size);
    if (entries)
        array_append(&column->reals, entries, size);
    column_end_list(column, size);
}

/* Three records: an ordinary one, one all missing, and one of extremes. */
static void add_records(struct batch *batch, uint32_t last_index)
{
    column_add_integer(batch_column(batch, TYPE_INT), 42);
    column_add_real(batch_column(batch, TYPE_FLOAT), 0.1);
    column_add_text(batch_column(batch, TYPE_STRING), text_of("na\xc3\xafve \"x\"\ty"));
    column_add_integer(batch_column(batch, TYPE_NOMINAL), 1);
    add_list(batch_column(batch, TYPE_SET), (uint32_t[]){0, last_index}, NULL, 2);
    add_list(batch_column(batch, TYPE_SPARSE), (uint32_t[]){1, 2}, (double[]){2.5, -1}, 2);
    add_list(batch_column(batch, TYPE_DENSE), NULL, (double[]){1, NAN, 1.0 / 3}, 3);
    for (size_t c = 0; c < batch->width; c++)
        column_add_missing(batch_column(batch, c));
    column_add_integer(batch_column(batch, TYPE_INT), INT64_MIN);
    column_add_real(batch_column(batch, TYPE_FLOAT), -1e300);
    column_add_text(batch_column(batch, TYPE_STRING), text_of(""));
    column_add_integer(batch_column(batch, TYPE_NOMINAL), 0);
    add_list(batch_column(batch, TYPE_SET), NULL, NULL, 0);
    add_list(batch_column(batch, TYPE_SPARSE), (uint32_t[]){0}, (double[]){7}, 1);
    add_list(batch_column(batch, TYPE_DENSE), NULL, (double[]){4, 5, 6}, 3);
    batch_end_records(batch, 3, 1);
}

static void add_chunk(struct side_data *side_data, uint32_t tag, const char *payload)
{
    struct chunk_header header = {tag, (uint32_t)strlen(payload), 0};

    bytes_put(&side_data->chunks, &header, sizeof header);
    bytes_put_string(&side_data->chunks, payload);
}

static void write_stream(const struct head *head, struct table *records, const struct tail *tail)
{
    struct writer *writer =
        stream_writer_open((struct sink){STDOUT_FILENO, "standard output"}, head);

    CHECK(writer && flow_copy_table(records, writer) && writer_finish(writer, tail));
    writer_close(writer);
}

/* A bicluster of the last 100 rows and the first 200 columns, which claims `height` rows. */
static int write_false_seed(size_t height)
{
    enum { ROWS = 200, COLS = 300, WIDTH = 200, SEED = 100 * ROWS + 101 };
    struct table *columns = table_create_labels("columns");
    struct table *records = table_create("records");
    double cells[2][COLS];
    struct head head;

    for (int col = 0; col < COLS; col++) {
        table_add_label(columns, text_of("sample"));
        cells[0][col] = col >= WIDTH;
        cells[1][col] = col < WIDTH;
    }
    struct table *matrix = matrix_create(columns, TYPE_DENSE);
    for (int row = 0; row < ROWS; row++) {
        column_add_text(batch_column(&matrix->records, MATRIX_NAME), text_of("gene"));
        add_list(matrix_values(matrix), NULL, cells[row >= ROWS / 2], COLS);
    }
    batch_end_records(&matrix->records, ROWS, 1);
    CHECK(binarize(matrix, &(struct binarize_options){0}));
    bibit_head_init(&head, NULL, matrix);
    batch_reset(&records->records, &head.schema);
    schema_share_all(&records->schema, &head.schema);
    array_push(&batch_column(&records->records, BICLUSTER_ROWS)->integers, SEED);
    array_push(&batch_column(&records->records, BICLUSTER_COLS)->integers, SEED);
    bicluster_add(&records->records, SEED, height, WIDTH);
    batch_end_records(&records->records, 1, 1);
    write_stream(&head, records, &(struct tail){0});
    table_release(records);
    table_release(matrix);
    table_release(columns);
    head_free(&head);
    return 0;
}

/* The only shard of a histogram, with a tall shape and a wide one. */
static int write_vast_histogram(size_t length)
{
    struct table *records =
        table_create_report("records", (const struct column_spec[]){{"n_rows", TYPE_INT},
                                                                    {"n_cols", TYPE_INT},
                                                                    {"count", TYPE_INT},
                                                                    {"at_least", TYPE_INT},
                                                                    {0}});
    string_array options = {0};
    struct head head;

    table_add_numbers(records, (double[]){2, (double)length, 3, 3});
    table_add_numbers(records, (double[]){(double)length, 2, 4, 4});
    head_init(&head, "histogram", NULL);
    head.shard = (struct shard){1, 1, 0};
    head_add_order(&head, "n_rows", false);
    array_push(&options, memory_string(SHARD_OPTION "1/1"));
    head_add_stage(&head, "bibit-gen", "0", options);
    schema_share_all(&head.schema, &records->schema);
    write_stream(&head, records, &(struct tail){0});
    table_release(records);
    head_free(&head);
    return 0;
}

static int write_all_types(struct text variant)
{
    bool other = text_is(variant, "other");
    struct table *items =
        labels_of("items", text_is(variant, "relabelled") ? "a b c" : "a b,c d:e");
    struct table *summary = labels_of("summary", other ? "second" : "first");
    struct table *records = table_create("records");
    struct tail tail = {0};
    struct head head;

    head_init(&head, "table", NULL);
    for (enum type type = TYPE_INT; type <= TYPE_DENSE; type++)
        schema_add_labelled(&head.schema, type_names[type], type,
                            type_has_labels(type) ? items : NULL);
    dictionary_add(&head.schema.at[TYPE_NOMINAL]->values, text_of(other ? "high" : "low"));
    dictionary_add(&head.schema.at[TYPE_NOMINAL]->values, text_of(other ? "new" : "high"));
    dictionary_add(&head.schema.at[TYPE_NOMINAL]->values, text_of("unused"));
    if (text_is(variant, "shard"))
        head.shard = (struct shard){2, 3, 0xabcdef};
    add_chunk(&head.side_data,
              text_is(variant, "vital") ? TAG('N', 'E', 'X', 'T') : TAG('n', 'e', 'x', 't'),
              "early cargo");
    add_chunk(&tail.side_data, TAG('l', 'a', 's', 't'), "late cargo");
    tables_add(&tail.side_data.tables, summary);
    schema_share_all(&records->schema, &head.schema);
    batch_reset(&records->records, &records->schema);
    add_records(&records->records, text_is(variant, "outside") ? 5 : 1);

    write_stream(&head, records, &tail);
    table_release(records);
    table_release(summary);
    table_release(items);
    side_data_free(&tail.side_data);
    head_free(&head);
    return 0;
}

int main(int argc, char **argv)
{
    struct text variant = text_of(argc > 1 ? argv[1] : "");

    if (text_is(variant, "false-seed"))
        return write_false_seed(argc > 2 ? number_parse_count(text_of(argv[2])) : 1);
    if (text_is(variant, "vast-histogram") && argc > 2)
        return write_vast_histogram(number_parse_count(text_of(argv[2])));
    return write_all_types(variant);
}
