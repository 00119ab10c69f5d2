/* Joins the shards of bibit-gen, no two of which find the same bicluster. */
#include "formats/record/flow.h"
#include "formats/stream/shard_set.h"
#include "lib/base/sort.h"
#include "lib/kinds/biclusters/biclusters.h"

enum { HEIGHT, WIDTH, COUNT };

struct reader *biclusters_join(const struct shard_set *set)
{
    return shard_set_merge(set, shard_set_top(set));
}

/* Lists a column's distinct sizes, ascending, and replaces each by its place in that list. */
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

/* Shapes are counted by their ranks, so that the work follows their number and not their size. */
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
            histogram_count(&histogram, (size_t)columns[HEIGHT].integers.at[row],
                            (size_t)columns[WIDTH].integers.at[row],
                            (size_t)columns[COUNT].integers.at[row]);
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

struct reader *histogram_join(const struct shard_set *set)
{
    struct reader *parts =
        shard_set_check_unchanged(set, "histograms") ? shard_set_merge(set, SIZE_MAX) : NULL;

    if (!parts)
        return NULL;
    bool fits = schema_follows(&parts->head.schema, histogram_columns) ||
                fail("these are not a histogram's columns");
    struct table *all = fits ? flow_gather(parts, "parts") : NULL;
    struct table *sum = all ? sum_of(&all->records) : NULL;
    struct reader *whole = sum ? reader_of_result(sum, &parts->head, &parts->tail) : NULL;

    table_release(all);
    reader_close(parts);
    return whole;
}
