/* The second pass over Parquet files, which makes the records. */
#include "converters/parquet/reader.h"
#include "formats/infer/string_cells.h"
#include "formats/read/scanner.h"
#include "formats/record/baskets.h"
#include "lib/base/sort.h"

/* Of one chunk. A function that fails leaves its column's count at the row at fault. */
struct conversion_pass {
    const struct parquet_reader *reader;
    const struct cell_options *options;
    struct cell_converter cells;
    size_t rows;
    byte_array room;
    word_array entries;
};

static void mark_missing_numbers(const struct cell_options *options, double *reals, size_t count)
{
    for (size_t i = 0; options->missing_numbers.count && i < count; i++)
        if (number_marks_missing(reals[i], options))
            reals[i] = NAN;
}

static void convert_integers(const struct conversion_pass *pass, const struct values *values,
                             struct column *column)
{
    if (values->type->storage == DUCKDB_TYPE_BIGINT && !values->validity &&
        !pass->options->missing_numbers.count) {
        array_append(&column->integers, (const int64_t *)values->data, pass->rows);
        column->count = pass->rows;
        return;
    }
    for (size_t row = 0; row < pass->rows; row++) {
        int64_t value = (int64_t)value_integer(values, row);
        if (value_is_null(values, row) || number_marks_missing((double)value, pass->options))
            column_add_missing(column);
        else
            column_add_integer(column, value);
    }
}

static void convert_reals(const struct conversion_pass *pass, const struct values *values,
                          struct column *column)
{
    double *reals = array_extend(&column->reals, pass->rows);

    if (values->type->id == DUCKDB_TYPE_FLOAT)
        for (size_t row = 0; row < pass->rows; row++)
            reals[row] = value_is_null(values, row) ? NAN : value_real(values, row);
    else
        values_copy_reals(values, 0, pass->rows, reals);
    if (!values->type->unit)
        mark_missing_numbers(pass->options, reals, pass->rows);
    column->count = pass->rows;
}

/* If they may need composing, it gives false and leaves the column empty. */
static bool copy_strings(const struct conversion_pass *pass, const struct values *values,
                         struct column *column)
{
    (void)array_reserve(&column->text, 0);
    for (size_t row = 0; row < pass->rows; row++)
        if (value_is_null(values, row))
            column_add_missing(column);
        else
            column_add_text(column, value_string(values, row));
    if (text_is_surely_composed((struct text){column->text.at, column->text.count}))
        return true;
    column_reset(column, column->field);
    return false;
}

static bool convert_cells(struct conversion_pass *pass, const struct values *values,
                          struct column *column, size_t c)
{
    for (size_t row = 0; row < pass->rows; row++) {
        struct cell cell;
        if (!parquet_take_cell(values, row, pass->options, &pass->room, &cell))
            column_add_missing(column);
        else if (type_has_labels(column->field->type))
            return fail("column '%s' holds lists in other files, and here it does not",
                        column->field->name);
        else if (!cell_convert_slowly(&pass->cells, column, c, &cell))
            return false;
    }
    return true;
}

/* Gathers each item's index in the high half of a word, and its place in the list in the low. */
static bool find_items(struct conversion_pass *pass, const struct array_stats *known,
                       const struct values *items, duckdb_list_entry list)
{
    pass->entries.count = 0;
    for (size_t i = 0; i < list.length; i++) {
        struct cell cell;
        if (!parquet_take_cell(items, list.offset + i, pass->options, &pass->room, &cell))
            continue;
        size_t code = dictionary_find(known->items, cell_own_text(cell, &pass->room));
        if (code == DICTIONARY_ABSENT)
            return reread_fail_changed();
        array_push(&pass->entries, (uint64_t)known->places.at[code] << 32 | i);
    }
    return true;
}

static void add_set(const struct conversion_pass *pass, struct column *column)
{
    for (size_t i = 0; i < pass->entries.count; i++)
        array_push(&column->indices, (uint32_t)(pass->entries.at[i] >> 32));
    items_end_set(column);
}

static bool add_sparse(struct conversion_pass *pass, const struct values *amounts,
                       duckdb_list_entry list, struct column *column)
{
    const uint64_t *entries = pass->entries.at;

    words_sort(pass->entries.at, pass->entries.count);
    for (size_t i = 0; i < pass->entries.count; i++) {
        if (i && entries[i] >> 32 == entries[i - 1] >> 32)
            return fail("a map in column '%s' has a key twice", column->field->name);
        array_push(&column->indices, (uint32_t)(entries[i] >> 32));
        values_copy_reals(amounts, list.offset + (uint32_t)entries[i], 1,
                          array_extend(&column->reals, 1));
    }
    column_end_list(column, pass->entries.count);
    return true;
}

static bool add_dense(const struct values *amounts, duckdb_list_entry list, struct column *column)
{
    if (list.length != column->field->labels->records.count)
        return reread_fail_changed();
    values_copy_reals(amounts, list.offset, list.length, array_extend(&column->reals, list.length));
    column_end_list(column, list.length);
    return true;
}

static bool convert_lists(struct conversion_pass *pass, const struct values *values,
                          struct column *column, size_t c)
{
    enum type type = column->field->type;
    struct values items = values_member(values, 0);
    struct values amounts = items;

    if (type == TYPE_SPARSE) {
        amounts = values_member(&items, 1);
        items = values_member(&items, 0);
    }
    for (size_t row = 0; row < pass->rows; row++) {
        duckdb_list_entry list = value_list(values, row);
        bool ok = true;
        if (value_is_null(values, row))
            column_add_missing(column);
        else if (type == TYPE_DENSE)
            ok = add_dense(&amounts, list, column);
        else if (!find_items(pass, &pass->reader->arrays.at[c], &items, list))
            ok = false;
        else if (type == TYPE_SET)
            add_set(pass, column);
        else
            ok = add_sparse(pass, &amounts, list, column);
        if (!ok)
            return false;
    }
    mark_missing_numbers(pass->options, column->reals.at, column->reals.count);
    return true;
}

/* Numbers and strings that keep their type are copied. Any other value goes by way of its text. */
static bool convert_column(struct conversion_pass *pass, const struct values *values,
                           struct column *column, size_t c)
{
    const struct field *field = column->field;
    enum value_kind kind = values->type->kind;

    if (type_has_labels(field->type) && kind == VALUE_LIST)
        return convert_lists(pass, values, column, c);
    if (field->type == TYPE_INT && kind == VALUE_INTEGER)
        convert_integers(pass, values, column);
    else if (field->type == TYPE_FLOAT && (kind == VALUE_REAL || kind == VALUE_INTEGER) &&
             field->unit == values->type->unit && !(field->unit && pass->options->missing.count))
        convert_reals(pass, values, column);
    else if (!holds_plain_strings(values, pass->options) || !keeps_strings(&pass->cells, c) ||
             !copy_strings(pass, values, column))
        return convert_cells(pass, values, column, c);
    return true;
}

bool parquet_convert(const struct parquet_reader *reader, const struct layout *layout,
                     duckdb_data_chunk chunk, struct place place, struct batch *batch)
{
    struct conversion_pass pass = {
        reader,
        reader->stats.options,
        {&reader->base.head.schema, &reader->stats, .inferred = reader->inferred},
        .rows = duckdb_data_chunk_get_size(chunk)};
    bool ok = true;

    for (size_t c = 0; ok && c < batch->width; c++) {
        struct values values = leaf_values(layout, c, chunk, NULL);
        struct column *column = batch_column(batch, c);
        ok = convert_column(&pass, &values, column, c) ||
             fail_at("%s:%zu", place.file, place.line + column->count);
    }
    array_free(&pass.cells.room);
    array_free(&pass.room);
    array_free(&pass.entries);
    return ok;
}
