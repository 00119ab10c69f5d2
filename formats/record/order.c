#include "formats/record/order.h"

#include "lib/base/sort.h"

bool order_of_head(struct order *order, const struct head *head)
{
    const struct sort_key *keys = head->order.at;
    size_t count = head->order.count;

    *order =
        (struct order){.by.column = NO_COLUMN,
                       .descending = count && keys[0].descending,
                       .id = count > 1 ? schema_find(&head->schema, keys[1].column) : NO_COLUMN};
    if (count > 2 || (count == 2 && (keys[1].descending || order->id == NO_COLUMN ||
                                     head->schema.at[order->id]->labels)))
        return fail("the records are in an order that this adit cannot follow");
    return !count || selector_find_number(&order->by, &head->schema, text_of(keys[0].column));
}

/* A merge sort, since ties must keep their order. */
static void sort_ranks(const struct order *order, const struct batch *batch, struct rank *ranks,
                       size_t count, struct rank *spare)
{
    size_t middle = count / 2;
    size_t sorted = 1;

    while (sorted < count &&
           rank_compare(order, ranks[sorted - 1], batch, ranks[sorted], batch) <= 0)
        sorted++;
    if (sorted >= count)
        return;
    if (sorted < middle)
        sort_ranks(order, batch, ranks, middle, spare);
    sort_ranks(order, batch, ranks + middle, count - middle, spare);
    memcpy(spare, ranks, middle * sizeof *spare);
    for (size_t a = 0, b = middle; a < middle;) {
        size_t out = a + b - middle;
        bool left = b == count || rank_compare(order, spare[a], batch, ranks[b], batch) <= 0;
        ranks[out] = left ? spare[a++] : ranks[b++];
    }
}

/* Each row in the low half of a word, under the first 32 bits that tell the scores apart. */
static uint64_t *make_keys(const struct rank *ranks, size_t count)
{
    uint64_t *keys = memory_resize(NULL, count, sizeof *keys);
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;

    for (size_t row = 0; row < count; row++) {
        low = ranks[row].unscored ? low : MIN(low, ranks[row].score);
        high = MAX(high, ranks[row].score);
    }
    unsigned shift = word_width((high - low) >> 32);
    for (size_t row = 0; row < count; row++)
        keys[row] =
            (ranks[row].unscored ? UINT32_MAX : (ranks[row].score - low) >> shift) << 32 | row;
    return keys;
}

/* The keys are sorted a byte at a time, which leaves only the ranks that share one to compare. */
struct rank *order_sort(const struct order *order, const struct batch *batch)
{
    size_t count = batch->count;
    struct rank *ranks = memory_resize(NULL, count, sizeof *ranks);

    for (size_t row = 0; row < count; row++)
        ranks[row] = rank_of(order, batch, row);
    uint64_t *keys = make_keys(ranks, count);
    words_sort_by_key(keys, count);
    struct rank *sorted = memory_resize(NULL, count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = ranks[(uint32_t)keys[i]];
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && keys[end] >> 32 == keys[start] >> 32)
            end++;
        sort_ranks(order, batch, sorted + start, end - start, ranks);
    }
    free(keys);
    free(ranks);
    return sorted;
}

static bool comes_first(const struct sorted_merge *merge, size_t a, size_t b)
{
    const struct merge_input *left = &merge->inputs[a];
    const struct merge_input *right = &merge->inputs[b];
    int order = rank_compare(merge->order, left->first, &left->batch, right->first, &right->batch);

    return order ? order < 0 : a < b;
}

static void sift_down(struct sorted_merge *merge, size_t parent)
{
    size_t *heap = merge->heap.at;

    for (size_t child; (child = 2 * parent + 1) < merge->heap.count; parent = child) {
        child += child + 1 < merge->heap.count && comes_first(merge, heap[child + 1], heap[child]);
        if (comes_first(merge, heap[parent], heap[child]))
            break;
        SWAP(size_t, heap[parent], heap[child]);
    }
}

static bool refill(struct sorted_merge *merge, size_t number)
{
    struct merge_input *input = &merge->inputs[number];

    if (!merge->refill(merge->context, number, &input->batch))
        return false;
    if (input->batch.count)
        input->first = rank_of(merge->order, &input->batch, 0);
    return true;
}

static bool begin(struct sorted_merge *merge)
{
    ALLOCATE(merge->inputs, merge->count);
    for (size_t i = 0; i < merge->count; i++) {
        if (!refill(merge, i))
            return false;
        if (merge->inputs[i].batch.count)
            array_push(&merge->heap, i);
    }
    for (size_t i = merge->heap.count; i--;)
        sift_down(merge, i);
    return true;
}

/* Takes up to `most` records, stopping where an input's batch ends. Says whether one did. */
static bool take(struct sorted_merge *merge, size_t most)
{
    for (merge->taken.count = 0; merge->taken.count < most; sift_down(merge, 0)) {
        struct merge_input *input = &merge->inputs[merge->heap.at[0]];
        array_push(&merge->taken, (struct record){&input->batch, input->first.row});
        if (input->first.row + 1 == input->batch.count)
            return true;
        input->first = rank_of(merge->order, &input->batch, input->first.row + 1);
    }
    return false;
}

bool sorted_merge_next(struct sorted_merge *merge, struct batch *batch, size_t weight)
{
    if (!merge->inputs && !begin(merge))
        return false;
    while (merge->heap.count && batch_weight(batch, 0, batch->count) < weight) {
        size_t *top = merge->heap.at;
        bool exhausted = take(merge, batch->count / 8 + 1);
        batch_gather(batch, merge->taken.at, merge->taken.count);
        if (!exhausted)
            continue;
        if (!refill(merge, *top))
            return false;
        if (!merge->inputs[*top].batch.count)
            *top = merge->heap.at[--merge->heap.count];
        sift_down(merge, 0);
    }
    return true;
}

void sorted_merge_free(struct sorted_merge *merge)
{
    for (size_t i = 0; merge->inputs && i < merge->count; i++)
        batch_free(&merge->inputs[i].batch);
    free(merge->inputs);
    array_free(&merge->heap);
    array_free(&merge->taken);
}
