#include "formats/record/batch.h"

/* The cells that go to column_gather in one call. */
enum { AT_ONCE = 256 };

struct column *batch_reset_column(struct batch *batch, size_t column, const struct field *field)
{
    array_pad(&batch->columns, column + 1);
    batch->width = MAX(batch->width, column + 1);
    column_reset(batch_column(batch, column), field);
    return batch_column(batch, column);
}

void batch_reset(struct batch *batch, const struct schema *schema)
{
    batch->count = batch->width = batch->origins.count = 0;
    array_pad(&batch->columns, schema->count);
    for (size_t c = 0; c < schema->count; c++)
        batch_reset_column(batch, c, schema->at[c]);
}

void batch_end_records(struct batch *batch, size_t count, size_t origin)
{
    int64_t *origins = array_extend(&batch->origins, count);

    for (size_t i = 0; i < count; i++)
        origins[i] = (int64_t)(origin + i);
    batch->count += count;
}

void batch_copy(struct batch *batch, const struct batch *from, size_t first, size_t count)
{
    for (size_t c = 0; c < batch->width; c++)
        column_copy(batch_column(batch, c), batch_column(from, c), first, count);
    array_append(&batch->origins, from->origins.at + first, count);
    batch->count += count;
}

void batch_gather(struct batch *batch, const struct record *records, size_t count)
{
    struct column_cell cells[AT_ONCE];

    for (size_t c = 0; c < batch->width; c++) {
        for (size_t first = 0; first < count; first += AT_ONCE) {
            size_t some = MIN(count - first, AT_ONCE);
            for (size_t i = 0; i < some; i++)
                cells[i] = (struct column_cell){batch_column(records[first + i].batch, c),
                                                records[first + i].row};
            column_gather(batch_column(batch, c), cells, some);
        }
    }
    int64_t *origins = array_extend(&batch->origins, count);
    for (size_t i = 0; i < count; i++)
        origins[i] = records[i].batch->origins.at[records[i].row];
    batch->count += count;
}

/* A whole column stays in the cache while it is read at random, where all of them would not. */
void batch_reorder(struct batch *batch, const uint32_t *rows, size_t count)
{
    struct column_cell cells[AT_ONCE];
    struct column copy = {0};

    for (size_t c = 0; c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        column_reset(&copy, column->field);
        column_copy(&copy, column, 0, column->count);
        column_reset(column, copy.field);
        for (size_t first = 0; first < count; first += AT_ONCE) {
            size_t some = MIN(count - first, AT_ONCE);
            for (size_t i = 0; i < some; i++)
                cells[i] = (struct column_cell){&copy, rows[first + i]};
            column_gather(column, cells, some);
        }
    }
    int64_t *origins = array_resize(&copy.integers, count);
    for (size_t i = 0; i < count; i++)
        origins[i] = batch->origins.at[rows[i]];
    SWAP(integer_array, batch->origins, copy.integers);
    batch->count = count;
    column_free(&copy);
}

void batch_keep(struct batch *batch, const uint32_t *rows, size_t count)
{
    if (count == batch->count)
        return;
    for (size_t c = 0; c < batch->width; c++)
        column_keep(batch_column(batch, c), rows, count);
    for (size_t i = 0; i < count; i++)
        batch->origins.at[i] = batch->origins.at[rows[i]];
    batch->count = batch->origins.count = count;
}

size_t batch_weight(const struct batch *batch, size_t first, size_t count)
{
    size_t weight = 8 * count;

    for (size_t c = 0; c < batch->width; c++) {
        const struct column *column = batch_column(batch, c);
        weight += column->starts.count ? column_weight(column, first, count) : 8 * count;
    }
    return weight;
}

/* Each probe visits every column. A cell weighs at least 8, so wide records need few or none. */
size_t batch_span(const struct batch *batch, size_t first, size_t weight)
{
    size_t high = MIN(batch->count - first, divide_up(weight, 8 * (batch->width + 1)));
    size_t low = MIN(high, 1);

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (batch_weight(batch, first, middle) < weight)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void batch_recode(struct batch *batch, const struct schema *schema)
{
    for (size_t c = 0; c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        for (size_t row = 0; column->field->type == TYPE_NOMINAL && row < batch->count; row++)
            if (!column_is_missing(column, row))
                column->integers.at[row] =
                    (int64_t)dictionary_add(&schema->at[c]->values, column_text(column, row));
        column->field = schema->at[c];
    }
}

bool batch_expand(struct batch *batch)
{
    for (size_t c = 0; c < batch->width; c++)
        if (!column_expand(batch_column(batch, c)))
            return false;
    return true;
}

void batch_free(struct batch *batch)
{
    for (size_t c = 0; c < batch->columns.count; c++)
        column_free(batch_column(batch, c));
    array_free(&batch->columns);
    array_free(&batch->origins);
    batch->count = batch->width = 0;
}
