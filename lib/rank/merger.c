#include "lib/rank/merger.h"

static bool comes_first(const struct merger *merger, size_t a, size_t b)
{
    const struct strand *left = &merger->strands[a];
    const struct strand *right = &merger->strands[b];
    int order = rank_compare(merger->order, left->first, &left->batch, right->first, &right->batch);

    return order ? order < 0 : a < b;
}

static void sift_down(struct merger *merger, size_t parent)
{
    size_t *heap = merger->heap.at;

    for (size_t child; (child = 2 * parent + 1) < merger->heap.count; parent = child) {
        child +=
            child + 1 < merger->heap.count && comes_first(merger, heap[child + 1], heap[child]);
        if (comes_first(merger, heap[parent], heap[child]))
            break;
        SWAP(size_t, heap[parent], heap[child]);
    }
}

static bool refill(struct merger *merger, size_t number)
{
    struct strand *strand = &merger->strands[number];

    if (!merger->refill(merger->context, number, &strand->batch))
        return false;
    if (strand->batch.count)
        strand->first = rank_of(merger->order, &strand->batch, 0);
    return true;
}

static bool begin(struct merger *merger)
{
    ALLOCATE(merger->strands, merger->count);
    for (size_t i = 0; i < merger->count; i++) {
        if (!refill(merger, i))
            return false;
        if (merger->strands[i].batch.count)
            array_push(&merger->heap, i);
    }
    for (size_t i = merger->heap.count; i--;)
        sift_down(merger, i);
    return true;
}

/* Takes up to `most` records, stopping where a strand's batch ends. Says whether one did. */
static bool take(struct merger *merger, size_t most)
{
    for (merger->taken.count = 0; merger->taken.count < most; sift_down(merger, 0)) {
        struct strand *strand = &merger->strands[merger->heap.at[0]];
        array_push(&merger->taken, (struct record){&strand->batch, strand->first.row});
        if (strand->first.row + 1 == strand->batch.count)
            return true;
        strand->first = rank_of(merger->order, &strand->batch, strand->first.row + 1);
    }
    return false;
}

bool merger_next(struct merger *merger, struct batch *batch, size_t weight)
{
    if (!merger->strands && !begin(merger))
        return false;
    while (merger->heap.count && batch_weight(batch, 0, batch->count) < weight) {
        size_t *top = merger->heap.at;
        bool spent = take(merger, batch->count / 8 + 1);
        batch_gather(batch, merger->taken.at, merger->taken.count);
        if (!spent)
            continue;
        if (!refill(merger, *top))
            return false;
        if (!merger->strands[*top].batch.count)
            *top = merger->heap.at[--merger->heap.count];
        sift_down(merger, 0);
    }
    return true;
}

void merger_free(struct merger *merger)
{
    for (size_t i = 0; merger->strands && i < merger->count; i++)
        batch_free(&merger->strands[i].batch);
    free(merger->strands);
    array_free(&merger->heap);
    array_free(&merger->taken);
}
