#include "formats/read/xlsx/merged_cells.h"

static int compare_tops(const void *a, const void *b)
{
    const struct cell_range *first = a;
    const struct cell_range *second = b;

    return (first->top > second->top) - (first->top < second->top);
}

/* Gives how many columns have a value, their own or one from above. */
static size_t split_cells(struct merged_cells *merged, uint32_t row, size_t first_column)
{
    struct text rest = {merged->unfilled.at, merged->unfilled.count};
    size_t values = 0;

    array_pad(&merged->cells, merged->columns.count);
    for (size_t c = first_column; c < merged->columns.count; c++) {
        merged->cells.at[c] = text_split(&rest, SEPARATOR_TYPED);
        values += merged->cells.at[c].length || merged->columns.at[c].bottom >= row;
    }
    return values;
}

/* Ranges cannot overlap, so one that seems to stops short. */
static void begin_range(struct merged_cells *merged, struct cell_range range, bool alone)
{
    struct merged_column *columns = merged->columns.at;
    size_t right = alone ? range.left : MIN(range.right, merged->columns.count - 1);

    if (range.left >= merged->columns.count || columns[range.left].bottom >= range.top)
        return;
    columns[range.left].value.count = 0;
    bytes_put_text(&columns[range.left].value, merged->cells.at[range.left]);
    for (size_t c = range.left; c <= right && columns[c].bottom < range.top; c++) {
        columns[c].bottom = range.bottom;
        columns[c].source = range.left;
    }
}

static bool put_cells(struct merged_cells *merged, uint32_t row, size_t first_column,
                      byte_array *out)
{
    for (size_t c = first_column, start = out->count; c < merged->columns.count; c++) {
        const struct merged_column *column = &merged->columns.at[c];
        const byte_array *value = &merged->columns.at[column->source].value;
        if (column->has_values && column->bottom >= row) {
            bytes_put(out, value->at, value->count);
            merged->filled += value->count;
        } else {
            bytes_put_text(out, merged->cells.at[c]);
        }
        bytes_put_char(out, SEPARATOR_TYPED);
        if (out->count - start > MAX_LINE)
            return fail("row %u is over the limit of %zu MiB", row, MAX_LINE / MIB);
    }
    return true;
}

bool merged_cells_fill(struct merged_cells *merged, uint32_t row, size_t first_column,
                       byte_array *out, size_t start)
{
    struct cell_range *ranges = merged->ranges.at;

    if (!merged->ranges.count)
        return true;
    if (!merged->sorted)
        qsort(ranges, merged->ranges.count, sizeof *ranges, compare_tops);
    merged->sorted = true;
    merged->unfilled.count = 0;
    bytes_put(&merged->unfilled, out->at + start, out->count - start);
    out->count = start;
    bool alone = split_cells(merged, row, first_column) == 1;
    for (; merged->begun < merged->ranges.count && ranges[merged->begun].top <= row;
         merged->begun++)
        if (ranges[merged->begun].top == row)
            begin_range(merged, ranges[merged->begun], alone);
    return put_cells(merged, row, first_column, out);
}

void merged_cells_free(struct merged_cells *merged)
{
    for (size_t c = 0; c < merged->columns.count; c++)
        array_free(&merged->columns.at[c].value);
    array_free(&merged->ranges);
    array_free(&merged->columns);
    array_free(&merged->unfilled);
    array_free(&merged->cells);
}
