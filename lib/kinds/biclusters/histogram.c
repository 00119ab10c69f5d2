/* How many biclusters there are of each shape. */
#include "lib/kinds/biclusters/biclusters.h"

const struct column_spec histogram_columns[] = {
    {"n_rows", TYPE_INT}, {"n_cols", TYPE_INT}, {"count", TYPE_INT}, {"at_least", TYPE_INT}, {0}};

void histogram_count(struct histogram *histogram, size_t height, size_t width, size_t count)
{
    array_pad(&histogram->counts, width + 1);
    array_pad(&histogram->counts.at[width], height + 1);
    histogram->counts.at[width].at[height] += count;
}

bool histogram_add(void *histogram, struct batch *batch, size_t slot)
{
    (void)slot;
    for (size_t row = 0; row < batch->count; row++)
        histogram_count(histogram, column_size(batch_column(batch, BICLUSTER_ROWS), row),
                        column_size(batch_column(batch, BICLUSTER_COLS), row), 1);
    return true;
}

static size_t count_of(const struct histogram *histogram, size_t height, size_t width)
{
    const size_array *counts = &histogram->counts.at[width];

    return height < counts->count ? counts->at[height] : 0;
}

/* `remaining` holds, for each width, the biclusters that are at least this tall. */
static void add_height(struct batch *records, const struct histogram *histogram, size_t height,
                       size_t *remaining)
{
    size_t at_least = 0;

    for (size_t width = 0; width < histogram->counts.count; width++)
        at_least += remaining[width];
    for (size_t width = 0; width < histogram->counts.count; width++) {
        size_t count = count_of(histogram, height, width);
        const size_t values[] = {height, width, count, at_least};
        for (size_t c = 0; count && c < COUNT_OF(values); c++)
            column_add_integer(batch_column(records, c), (int64_t)values[c]);
        batch_end_records(records, count > 0, records->count + 1);
        at_least -= remaining[width];
        remaining[width] -= count;
    }
}

struct table *histogram_finish(struct histogram *histogram)
{
    struct table *table = table_create("histogram");
    size_t *remaining = memory_zeroed(histogram->counts.count, sizeof *remaining);
    size_t heights = 0;

    for (const struct column_spec *column = histogram_columns; column->name; column++)
        schema_add(&table->schema, column->name, TYPE_INT, ROLE_DATA);
    batch_reset(&table->records, &table->schema);
    for (size_t width = 0; width < histogram->counts.count; width++) {
        heights = MAX(heights, histogram->counts.at[width].count);
        for (size_t height = 0; height < histogram->counts.at[width].count; height++)
            remaining[width] += count_of(histogram, height, width);
    }
    for (size_t height = 0; height < heights; height++)
        add_height(&table->records, histogram, height, remaining);
    for (size_t width = 0; width < histogram->counts.count; width++)
        array_free(&histogram->counts.at[width]);
    array_free(&histogram->counts);
    free(remaining);
    return table;
}
