#include "formats/read/matrix/stored_matrix.h"

/* With the row that reaches it, a batch is still of a size that is written as it is. */
#define ENOUGH_WEIGHT (BATCH_WEIGHT * 3 / 4)

struct matrix_reader {
    struct reader base;
    struct stored_matrix matrix;
};

bool matrix_check_alone(const struct input *input)
{
    return input->count == 1 ||
           fail("%s: %s must be the only input", input_file_name(input), input->format->title);
}

void stored_matrix_head(const struct stored_matrix *matrix, struct head *head)
{
    struct table *columns = table_share(matrix->columns);

    if (!columns) {
        columns = table_create("columns");
        batch_end_records(&columns->records, matrix->entries.width, 1);
    }
    head_init(head, "table", NULL);
    if (matrix->rows)
        schema_share_all(&head->schema, &matrix->rows->schema);
    schema_add_labelled(&head->schema, "values", matrix->dense ? TYPE_DENSE : TYPE_SPARSE, columns);
    table_release(columns);
}

/* As column_weight will find it. */
static size_t row_weight(const struct stored_matrix *matrix, size_t row)
{
    const size_t *starts = matrix->entries.starts;

    return (matrix->rows ? batch_weight(&matrix->rows->records, row, 1) : 0) + 16 +
           (matrix->dense ? 8 * matrix->entries.width : 12 * (starts[row + 1] - starts[row]));
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    const struct stored_matrix *matrix = &((struct matrix_reader *)base)->matrix;
    size_t end = base->records;

    for (size_t weight = 0; weight < ENOUGH_WEIGHT && end < matrix->entries.height; end++)
        weight += row_weight(matrix, end);
    reader_promise(base, pending, end - base->records);
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct stored_matrix *matrix = &((const struct matrix_reader *)base)->matrix;
    struct batch *batch = &pending->batch;
    size_t first = pending->position;
    size_t count = pending_batch_promised(pending);

    for (size_t c = 0; c + 1 < batch->width; c++)
        column_copy(batch_column(batch, c), batch_column(&matrix->rows->records, c), first, count);
    gather_rows(&matrix->entries, first, count, batch_column(batch, batch->width - 1));
    batch_end_records(batch, count, first + 1);
    return true;
}

static void close_reader(struct reader *base)
{
    stored_matrix_free(&((struct matrix_reader *)base)->matrix);
}

/* Antibody tags and CRISPR guides are counted on another scale than genes. */
static void report_feature_types(const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        size_t genes = dictionary_find(&field->values, text_of("Gene Expression"));
        if (genes != DICTIONARY_ABSENT && field->values.count > 1)
            warn("besides genes, the rows include %.*s; to keep only genes, use "
                 "adit-filter '%s == \"Gene Expression\"'",
                 TEXT_ARGS(dictionary_text(&field->values, !genes)), field->name);
    }
}

struct reader *stored_matrix_reader(struct stored_matrix *matrix)
{
    struct matrix_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    stored_matrix_head(matrix, &reader->base.head);
    report_feature_types(&reader->base.head.schema);
    SWAP(struct stored_matrix, reader->matrix, *matrix);
    return &reader->base;
}

void stored_matrix_free(struct stored_matrix *matrix)
{
    gather_free(&matrix->entries);
    table_release(matrix->rows);
    table_release(matrix->columns);
    *matrix = (struct stored_matrix){0};
}
