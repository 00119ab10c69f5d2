#include "formats/record/reader.h"

static void drop_peeked(struct reader *reader)
{
    if (reader->peeked)
        pending_batch_free(reader->peeked);
    free(reader->peeked);
    reader->peeked = NULL;
}

void reader_use_column(struct reader *reader, size_t column)
{
    array_pad(&reader->used, reader->head.schema.count);
    reader->used.at[column] = true;
}

void reader_test_column(struct reader *reader, size_t column)
{
    array_pad(&reader->filter.tested, column + 1);
    reader->filter.tested.at[column] = true;
}

bool reader_fetch(struct reader *reader, struct pending_batch *pending)
{
    if (reader->peeked) {
        SWAP(struct pending_batch, *pending, *reader->peeked);
        reader->records = pending->batch.count;
        drop_peeked(reader);
        return true;
    }
    batch_reset(&pending->batch, &reader->head.schema);
    pending->encoded.count = 0;
    pending->position = reader->records;
    pending->filtered = false;
    return reader->done || reader->fetch(reader, pending);
}

bool reader_decode(const struct reader *reader, struct pending_batch *pending)
{
    const struct reader_filter *filter = &reader->filter;

    if (pending->encoded.count && !reader->decode(reader, pending))
        return false;
    if (!filter->run || pending->filtered)
        return true;
    pending->filtered = true;
    return filter->run(filter->context, &pending->batch, pending->position);
}

const struct batch *reader_peek(struct reader *reader)
{
    struct pending_batch *first = memory_zeroed(1, sizeof *first);
    bool ok = reader_fetch(reader, first) && reader_decode(reader, first);

    first->encoded.count = reader->records = 0;
    reader->peeked = first;
    return ok ? &first->batch : NULL;
}

void reader_promise(struct reader *reader, struct pending_batch *pending, size_t count)
{
    if (count)
        bytes_put(&pending->encoded, &count, sizeof count);
    reader->records += count;
    reader->done = !count;
}

size_t pending_batch_promised(const struct pending_batch *pending)
{
    size_t count;

    memcpy(&count, pending->encoded.at, sizeof count);
    return count;
}

void reader_close(struct reader *reader)
{
    if (!reader)
        return;
    drop_peeked(reader);
    reader->close(reader);
    head_free(&reader->head);
    side_data_free(&reader->tail.side_data);
    strings_free(&reader->file_names);
    array_free(&reader->used);
    array_free(&reader->filter.tested);
    free(reader);
}

void pending_batch_free(struct pending_batch *pending)
{
    batch_free(&pending->batch);
    array_free(&pending->encoded);
}

static void append_table(struct table *whole, const struct table *part)
{
    struct batch records = {0};

    batch_reset(&records, &part->schema);
    batch_copy(&records, &part->records, 0, part->records.count);
    batch_recode(&records, &whole->schema);
    batch_copy(&whole->records, &records, 0, records.count);
    batch_free(&records);
}

struct table *reader_find_table(const struct reader *reader, const char *name)
{
    struct nearest nearest = {.typed = text_of(name)};
    struct table *whole = table_create(name);
    table_array tables = {0};
    bool found = false;
    bool ok = true;

    tables_add_referred(&tables, &reader->head.schema);
    tables_add_all(&tables, &reader->head.side_data.tables);
    tables_add_all(&tables, &reader->tail.side_data.tables);
    for (size_t i = 0; ok && i < tables.count; i++) {
        const struct table *table = tables.at[i];
        nearest_offer(&nearest, text_of(table->name));
        if (strcmp(table->name, name) != 0)
            continue;
        if (!found) {
            schema_share_all(&whole->schema, &table->schema);
            batch_reset(&whole->records, &whole->schema);
        }
        found = true;
        ok = schema_agrees(&whole->schema, &table->schema) ||
             fail_at("a second table '%s' differs", name);
        if (ok)
            append_table(whole, table);
    }
    if (!found && nearest.best.at)
        ok = fail_usage("no side table '%s'; the nearest is '%.*s'", name, TEXT_ARGS(nearest.best));
    else if (!found)
        ok = fail_usage("no side table '%s': the input has none", name);
    tables_free(&tables);
    if (!ok)
        table_release(whole);
    return ok ? whole : NULL;
}

void reader_number_table(const struct reader *reader, struct table *table)
{
    uint64_t *origins = (uint64_t *)table->records.origins.at;
    uint64_t offset = 0;

    for (size_t row = 1; reader->tail.joined && row < table->records.count; row++) {
        if (origins[row] + offset <= origins[row - 1])
            offset = origins[row - 1];
        origins[row] += offset;
    }
}

struct table_reader {
    struct reader base;
    struct table *table;
};

static bool fetch_from_table(struct reader *reader, struct pending_batch *pending)
{
    const struct batch *records = &((struct table_reader *)reader)->table->records;
    size_t count = batch_span(records, reader->records, BATCH_WEIGHT);

    batch_copy(&pending->batch, records, reader->records, count);
    reader->records += count;
    reader->done = !count;
    return true;
}

static void close_table(struct reader *reader)
{
    table_release(((struct table_reader *)reader)->table);
}

struct reader *reader_of_table(struct table *table)
{
    struct table_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch_from_table, .close = close_table};
    reader->table = table_share(table);
    head_init(&reader->base.head, "table", NULL);
    schema_share_all(&reader->base.head.schema, &table->schema);
    return &reader->base;
}

struct reader *reader_of_result(struct table *table, struct head *head, const struct tail *tail)
{
    struct reader *reader = reader_of_table(table);

    SWAP(struct head, reader->head, *head);
    reader->tail.cut = tail->cut;
    side_data_add(&reader->tail.side_data, &tail->side_data);
    head_free(head);
    table_release(table);
    return reader;
}
