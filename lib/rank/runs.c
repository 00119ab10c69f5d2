#include "lib/rank/runs.h"

#include "formats/stream/rows.h"

/* Merging holds one part of each run. Its records should outweigh the handling of its columns. */
static size_t part_weight(const struct runs *runs)
{
    return MAX(BATCH_WEIGHT / 4, batch_overhead(runs->schema->count) / 2);
}

/* Fills `part` with the records from `*first` on, and moves that past them. */
static void take_part(const struct runs *runs, const struct batch *run, size_t *first,
                      struct batch *part)
{
    batch_reset(part, runs->schema);
    batch_copy(part, run, *first, batch_span(run, *first, part_weight(runs)));
    *first += part->count;
}

static bool spool_batch(struct runs *runs, const struct batch *batch)
{
    runs->buffer.count = 0;
    return rows_encode(batch, &runs->buffer) &&
           spool_append(&runs->spool, &runs->buffer.count, sizeof runs->buffer.count) &&
           spool_append(&runs->spool, runs->buffer.at, runs->buffer.count);
}

bool runs_add(struct runs *runs, const struct batch *sorted)
{
    size_t start = spool_size(&runs->spool);
    struct batch part = {0};
    bool ok = true;

    for (size_t first = 0; ok && first < sorted->count;) {
        take_part(runs, sorted, &first, &part);
        ok = spool_batch(runs, &part);
    }
    batch_free(&part);
    array_push(&runs->spooled, (struct run){.next = start, .end = spool_size(&runs->spool)});
    return ok;
}

static bool load_batch(void *context, size_t number, struct batch *batch)
{
    struct runs *runs = context;
    size_t size;

    if (number == runs->spooled.count) {
        take_part(runs, runs->last, &runs->last_taken, batch);
        return true;
    }
    struct run *run = &runs->spooled.at[number];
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
    if (!runs->spooled.count)
        return load_batch(runs, 0, batch);
    if (!runs->merge.order)
        runs->merge = (struct sorted_merge){runs->order, runs->spooled.count + 1, load_batch,
                                            .context = runs};
    batch_reset(batch, runs->schema);
    return sorted_merge_next(&runs->merge, batch, MAX(BATCH_WEIGHT, part_weight(runs)));
}

void runs_free(struct runs *runs)
{
    sorted_merge_free(&runs->merge);
    array_free(&runs->spooled);
    array_free(&runs->buffer);
    spool_free(&runs->spool);
}
