#include "formats/record/order.h"

#define SIGN_BIT ((uint64_t)1 << 63)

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

static uint64_t ascending_bits(struct selector selector, const struct batch *batch, size_t row)
{
    uint64_t bits;

    if (selector.type == TYPE_INT)
        return (uint64_t)batch_column(batch, selector.column)->integers.at[row] ^ SIGN_BIT;
    double value = selector_number(selector, batch, row) + 0.0; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

struct rank rank_of(const struct order *order, const struct batch *batch, size_t row)
{
    struct rank rank = {.row = (uint32_t)row, .id = UINT64_MAX};

    rank.unscored = order->by.column == NO_COLUMN || isnan(selector_number(order->by, batch, row));
    if (!rank.unscored)
        rank.score = ascending_bits(order->by, batch, row) ^ (order->descending ? UINT64_MAX : 0);
    if (order->id != NO_COLUMN && !column_is_missing(batch_column(batch, order->id), row)) {
        struct selector id = {order->id, NO_COLUMN, batch_column(batch, order->id)->field->type};
        rank.by_text = type_is_text(id.type);
        rank.id = rank.by_text ? 0 : ascending_bits(id, batch, row);
    }
    return rank;
}

/* A merge sort, since ties must keep their order. */
struct rank *order_sort(const struct order *order, const struct batch *batch)
{
    size_t count = batch->count;
    struct rank *from = memory_resize(NULL, count, sizeof *from);
    struct rank *to = memory_resize(NULL, count, sizeof *to);

    for (size_t row = 0; row < count; row++)
        from[row] = rank_of(order, batch, row);
    for (size_t length = 1; length < count; length *= 2) {
        for (size_t start = 0; start < count; start += 2 * length) {
            size_t middle = MIN(start + length, count);
            size_t end = MIN(middle + length, count);
            for (size_t out = start, a = start, b = middle; out < end; out++) {
                bool left = b == end || (a < middle &&
                                         rank_compare(order, from[a], batch, from[b], batch) <= 0);
                to[out] = left ? from[a++] : from[b++];
            }
        }
        SWAP(struct rank *, from, to);
    }
    free(to);
    return from;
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
