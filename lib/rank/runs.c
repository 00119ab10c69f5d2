#include "lib/rank/runs.h"

#include "formats/stream/rows.h"

/* Merging holds one batch of each run. */
#define RUN_BATCH_WEIGHT (BATCH_WEIGHT / 4)

static bool spool_batch(struct runs *runs, const struct batch *batch)
{
    runs->buffer.count = 0;
    return rows_encode(batch, &runs->buffer) &&
           spool_append(&runs->spool, &runs->buffer.count, sizeof runs->buffer.count) &&
           spool_append(&runs->spool, runs->buffer.at, runs->buffer.count);
}

bool runs_add(struct runs *runs, const struct batch *batch, const struct rank *sorted, size_t count)
{
    size_t start = spool_size(&runs->spool);
    size_t mean_weight = batch_weight(batch, 0, batch->count) / MAX(batch->count, 1);
    struct batch part = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < count;) {
        batch_reset(&part, runs->schema);
        while (i < count && part.count * mean_weight < RUN_BATCH_WEIGHT)
            batch_copy(&part, batch, sorted[i++].row, 1);
        ok = spool_batch(runs, &part);
    }
    batch_free(&part);
    if (count)
        array_push(&runs->runs, (struct run){.next = start, .end = spool_size(&runs->spool)});
    return ok;
}

static bool load_batch(void *context, size_t number, struct batch *batch)
{
    struct runs *runs = context;
    struct run *run = &runs->runs.at[number];
    size_t size;

    batch_reset(batch, runs->schema);
    if (run->next == run->end)
        return true;
    if (!spool_read(&runs->spool, run->next, &size, sizeof size) ||
        !spool_read(&runs->spool, run->next + sizeof size, array_resize(&runs->buffer, size), size))
        return false;
    run->next += sizeof size + size;
    return rows_decode(&runs->buffer, batch);
}

bool runs_merge(struct runs *runs, struct batch *batch)
{
    if (!runs->merger.order)
        runs->merger = (struct merger){runs->order, runs->runs.count, load_batch, .context = runs};
    batch_reset(batch, runs->schema);
    return merger_next(&runs->merger, batch, RUN_BATCH_WEIGHT);
}

void runs_free(struct runs *runs)
{
    merger_free(&runs->merger);
    array_free(&runs->runs);
    array_free(&runs->buffer);
    spool_free(&runs->spool);
}
