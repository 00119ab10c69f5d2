#include "lib/features/matrix.h"

struct table *matrix_create(struct table *columns, enum type type)
{
    struct table *matrix = table_create("matrix");

    schema_add(&matrix->schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    schema_add_labelled(&matrix->schema, "values", type, columns);
    batch_reset(&matrix->records, &matrix->schema);
    return matrix;
}

uint32_t *matrix_column_places(const struct table *matrix, const index_array *columns)
{
    uint32_t *places = memory_zeroed(matrix_width(matrix), sizeof *places);

    for (uint32_t k = 0; k < columns->count; k++)
        places[columns->at[k]] = k + 1;
    return places;
}

static void keep_entries(struct column *values, const uint32_t *places)
{
    bool sparse = values->field->type == TYPE_SPARSE;
    size_t kept = 0;

    for (size_t row = 0, at = 0; row < values->count; row++) {
        for (size_t start = at; at < values->starts.at[row + 1]; at++) {
            uint32_t place = places[sparse ? values->indices.at[at] : at - start];
            values->reals.at[kept] = values->reals.at[at];
            if (sparse)
                values->indices.at[kept] = place - 1;
            kept += place > 0;
        }
        values->starts.at[row + 1] = kept;
    }
    values->reals.count = kept;
    values->indices.count = sparse ? kept : 0;
}

void matrix_keep_columns(struct table *matrix, const index_array *columns)
{
    struct table *all = matrix_columns(matrix);

    if (columns->count == matrix_width(matrix))
        return;
    uint32_t *places = matrix_column_places(matrix, columns);
    keep_entries(matrix_values(matrix), places);
    free(places);
    struct table *kept = table_create(all->name);
    schema_share_all(&kept->schema, &all->schema);
    batch_reset(&kept->records, &kept->schema);
    for (size_t k = 0; k < columns->count; k++)
        batch_copy(&kept->records, &all->records, columns->at[k], 1);
    matrix->schema.at[MATRIX_VALUES]->labels = kept;
    table_release(all);
}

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
