#include "lib/kinds/biclusters/histogram.h"

#include "lib/base/sort.h"
#include "lib/kinds/biclusters/biclusters.h"

enum { HEIGHT, WIDTH, COUNT };

static const struct column_spec headings[] = {
    {"n_rows", TYPE_INT}, {"n_cols", TYPE_INT}, {"count", TYPE_INT}, {"at_least", TYPE_INT}, {0}};

static void tally(struct histogram *histogram, size_t height, size_t width, size_t count)
{
    array_pad(&histogram->counts, width + 1);
    array_pad(&histogram->counts.at[width], height + 1);
    histogram->counts.at[width].at[height] += count;
}

bool histogram_add(void *histogram, struct batch *batch, size_t slot)
{
    (void)slot;
    for (size_t row = 0; row < batch->count; row++)
        tally(histogram, column_size(batch_column(batch, BICLUSTER_ROWS), row),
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

    for (const struct column_spec *heading = headings; heading->name; heading++)
        schema_add(&table->schema, heading->name, TYPE_INT, ROLE_DATA);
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

/* Lists a column's distinct sizes, ascending, and puts each one's place in that list in its stead.
 */
static bool rank_sizes(struct column *column, integer_array *distinct)
{
    int64_t *sizes = column->integers.at;
    word_array words = {0};

    for (size_t row = 0; row < column->count; row++)
        if ((uint64_t)sizes[row] > MAX_TABLE_RECORDS)
            return fail("a histogram has %lld for its %s, which no bicluster can",
                        (long long)sizes[row], column->field->name);
    for (size_t row = 0; row < column->count; row++)
        array_push(&words, (uint64_t)sizes[row] << 32 | row);
    words_sort_by_key(words.at, words.count);
    (void)array_reserve(distinct, 0);
    for (size_t i = 0; i < words.count; i++) {
        int64_t *size = &sizes[(uint32_t)words.at[i]];
        if (!i || *size != distinct->at[distinct->count - 1])
            array_push(distinct, *size);
        *size = (int64_t)distinct->count - 1;
    }
    array_free(&words);
    return true;
}

/* Shapes are tallied by their ranks, so that the work follows their number and not their size. */
static struct table *sum_of(struct batch *parts)
{
    struct column *columns = parts->columns.at;
    struct histogram histogram = {0};
    integer_array sizes[COUNT] = {0};
    struct table *sum = NULL;

    if (rank_sizes(&columns[HEIGHT], &sizes[HEIGHT]) &&
        rank_sizes(&columns[WIDTH], &sizes[WIDTH]) &&
        memory_check_fits(8.0 * (double)sizes[HEIGHT].count * (double)sizes[WIDTH].count,
                          "a histogram of so many shapes")) {
        for (size_t row = 0; row < parts->count; row++)
            tally(&histogram, (size_t)columns[HEIGHT].integers.at[row],
                  (size_t)columns[WIDTH].integers.at[row], (size_t)columns[COUNT].integers.at[row]);
        sum = histogram_finish(&histogram);
    }
    for (size_t c = 0; c < COUNT_OF(sizes); c++) {
        for (size_t row = 0; sum && row < sum->records.count; row++) {
            int64_t *rank = &batch_column(&sum->records, c)->integers.at[row];
            *rank = sizes[c].at[*rank];
        }
        array_free(&sizes[c]);
    }
    return sum;
}

struct reader *histogram_join(struct reader *parts)
{
    bool fits = schema_follows(&parts->head.schema, headings) ||
                fail("these are not a histogram's columns");
    struct table *all = fits ? flow_gather(parts, "parts") : NULL;
    struct table *sum = all ? sum_of(&all->records) : NULL;
    struct reader *whole = sum ? reader_of_result(sum, &parts->head, &parts->tail) : NULL;

    table_release(all);
    reader_close(parts);
    return whole;
}
