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

static bool load_batch(struct runs *runs, struct run *run)
{
    size_t size;

    batch_reset(&run->batch, runs->schema);
    if (!spool_read(&runs->spool, run->next, &size, sizeof size) ||
        !spool_read(&runs->spool, run->next + sizeof size, array_resize(&runs->buffer, size),
                    size) ||
        !rows_decode(&runs->buffer, &run->batch))
        return false;
    run->next += sizeof size + size;
    run->first = rank_of(runs->order, &run->batch, 0);
    return true;
}

static bool comes_first(const struct runs *runs, size_t a, size_t b)
{
    const struct run *left = &runs->runs.at[a];
    const struct run *right = &runs->runs.at[b];
    int order = rank_compare(runs->order, left->first, &left->batch, right->first, &right->batch);

    return order ? order < 0 : a < b;
}

static void sift_down(struct runs *runs, size_t parent)
{
    size_t *heap = runs->heap.at;

    for (size_t child; (child = 2 * parent + 1) < runs->heap.count; parent = child) {
        child += child + 1 < runs->heap.count && comes_first(runs, heap[child + 1], heap[child]);
        if (comes_first(runs, heap[parent], heap[child]))
            break;
        SWAP(size_t, heap[parent], heap[child]);
    }
}

static bool begin_merging(struct runs *runs)
{
    runs->merging = true;
    for (size_t i = 0; i < runs->runs.count; i++) {
        array_push(&runs->heap, i);
        if (!load_batch(runs, &runs->runs.at[i]))
            return false;
    }
    for (size_t i = runs->heap.count; i--;)
        sift_down(runs, i);
    return true;
}

bool runs_merge(struct runs *runs, struct batch *batch)
{
    batch_reset(batch, runs->schema);
    if (!runs->merging && !begin_merging(runs))
        return false;
    while (runs->heap.count &&
           (batch->count % 16 || batch_weight(batch, 0, batch->count) < RUN_BATCH_WEIGHT)) {
        struct run *run = &runs->runs.at[runs->heap.at[0]];
        batch_copy(batch, &run->batch, run->first.row, 1);
        if (run->first.row + 1 < run->batch.count)
            run->first = rank_of(runs->order, &run->batch, run->first.row + 1);
        else if (run->next == run->end)
            runs->heap.at[0] = runs->heap.at[--runs->heap.count];
        else if (!load_batch(runs, run))
            return false;
        sift_down(runs, 0);
    }
    return true;
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->runs.count; i++)
        batch_free(&runs->runs.at[i].batch);
    array_free(&runs->runs);
    array_free(&runs->heap);
    array_free(&runs->buffer);
    spool_free(&runs->spool);
}
