#include "converters/parquet/reader.h"

#include "lib/base/team.h"

/* What `fetch` leaves for `decode`. */
struct pending_chunk {
    const struct layout *layout;
    duckdb_data_chunk chunk;
    size_t first_row;
};

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    struct pending_chunk taken;

    memcpy(&taken, pending->encoded.at, sizeof taken);
    pending->encoded.count = 0;
    bool ok =
        parquet_convert((const struct parquet_reader *)base, taken.layout, taken.chunk,
                        (struct place){taken.layout->file.name, taken.first_row}, &pending->batch);
    if (ok)
        batch_end_records(&pending->batch, duckdb_data_chunk_get_size(taken.chunk),
                          pending->position + 1);
    duckdb_destroy_data_chunk(&taken.chunk);
    return ok;
}

/* Nominal values are numbered as they come, so they are decoded at once. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct parquet_reader *reader = (struct parquet_reader *)base;

    for (; reader->current < reader->files.count; reader->current++) {
        struct pending_chunk taken = {&reader->files.at[reader->current], NULL, reader->rows + 1};
        if ((!reader->scan.layout &&
             !scan_start(&reader->scan, taken.layout, &reader->database, NULL)) ||
            !scan_next(&reader->scan, &taken.chunk))
            return false;
        if (taken.chunk) {
            reader->rows += duckdb_data_chunk_get_size(taken.chunk);
            base->records += duckdb_data_chunk_get_size(taken.chunk);
            bytes_put(&pending->encoded, &taken, sizeof taken);
            return !reader->has_nominals || decode(base, pending);
        }
        scan_end(&reader->scan);
        reader->rows = 0;
    }
    base->done = true;
    return true;
}

static void close_reader(struct reader *base)
{
    struct parquet_reader *reader = (struct parquet_reader *)base;

    scan_end(&reader->scan);
    database_close(&reader->database);
    for (size_t i = 0; i < reader->files.count; i++)
        layout_free(&reader->files.at[i]);
    for (size_t c = 0; c < reader->arrays.count; c++)
        array_stats_free(&reader->arrays.at[c]);
    array_free(&reader->files);
    array_free(&reader->arrays);
    table_stats_free(&reader->stats);
    free(reader->inferred);
}

static bool check_same_columns(const struct layout *first, const struct layout *later)
{
    size_t c = 0;

    while (c < MIN(first->leaves.count, later->leaves.count) &&
           strcmp(first->leaves.at[c].name, later->leaves.at[c].name) == 0)
        c++;
    return c == MAX(first->leaves.count, later->leaves.count) ||
           fail("%s: its columns differ from those of %s, from '%s' on; files that are read "
                "together need the same columns, in the same order",
                later->file.name, first->file.name,
                (c < later->leaves.count ? later : first)->leaves.at[c].name);
}

struct reader *parquet_reader_open(const struct converter_job *job,
                                   const struct cell_options *options)
{
    struct parquet_reader *reader = memory_zeroed(1, sizeof *reader);
    const struct schema *schema = &reader->base.head.schema;
    bool ok = database_open(&reader->database,
                            MAX(1, team_size() / 2)); /* decoding is half of the work */

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->baskets = job->baskets;
    head_init(&reader->base.head, "table", NULL);
    table_stats_init(&reader->stats, options, 0);
    array_pad(&reader->files, job->files.count);
    for (size_t i = 0; ok && i < job->files.count; i++) {
        struct layout *layout = &reader->files.at[i];
        layout->file = job->files.at[i];
        ok = layout_read(layout, &reader->database, job, options) &&
             check_same_columns(reader->files.at, layout);
    }
    if (!ok || !parquet_infer_columns(reader)) {
        reader_close(&reader->base);
        return NULL;
    }
    for (size_t c = 0; c < schema->count; c++)
        reader->has_nominals |= schema->at[c]->type == TYPE_NOMINAL;
    return &reader->base;
}
