#include "formats/record/matrix.h"

/* Fills a string column with a table's labels, and `to` with its origins. */
static void copy_labels(struct batch *to, const struct table *from)
{
    byte_array label = {0};

    for (size_t i = 0; i < from->records.count; i++) {
        label.count = 0;
        table_label(from, i, &label);
        column_add_text(batch_column(to, 0), (struct text){label.at, label.count});
    }
    array_append(&to->origins, from->records.origins.at, from->records.count);
    to->count = from->records.count;
    array_free(&label);
}

/* A counting sort of the entries by column, which serves dense and sparse rows alike. */
static void transpose_values(struct column *to, const struct column *from, size_t width)
{
    bool sparse = from->field->type == TYPE_SPARSE;
    size_t *next = memory_zeroed(width, sizeof *next);

    for (size_t k = 0; sparse && k < from->indices.count; k++)
        next[from->indices.at[k]]++;
    for (size_t j = 0; j < width; j++) {
        column_end_list(to, sparse ? next[j] : from->count);
        next[j] = to->starts.at[j];
    }
    (void)array_resize(&to->reals, from->reals.count);
    (void)array_resize(&to->indices, from->indices.count);
    for (size_t row = 0; row < from->count; row++) {
        for (size_t k = 0; k < column_size(from, row); k++) {
            size_t at = next[sparse ? column_indices(from, row)[k] : k]++;
            to->reals.at[at] = column_entries(from, row)[k];
            if (sparse)
                to->indices.at[at] = (uint32_t)row;
        }
    }
    free(next);
}

struct table *matrix_transpose(struct table *matrix)
{
    struct table *columns = table_create_labels("columns");
    struct table *turned = matrix_create(columns, matrix_values(matrix)->field->type);

    copy_labels(&columns->records, matrix);
    copy_labels(&turned->records, matrix_columns(matrix));
    transpose_values(matrix_values(turned), matrix_values(matrix), turned->records.count);
    table_release(columns);
    table_release(matrix);
    return turned;
}
