/* The order of a ranking: by a score, missing ones last; then by `id`; then as they came. */
#ifndef ADIT_RECORD_ORDER_H
#define ADIT_RECORD_ORDER_H

#include "formats/record/selector.h"
#include "lib/base/simd.h"

struct order {
    struct selector by; /* of the column NO_COLUMN if there is no score */
    bool descending;
    size_t id; /* or NO_COLUMN */
};

/* The order that a head declares. */
bool order_of_head(struct order *order, const struct head *head);

/* A record's place in the order, as unsigned numbers that ascend. */
struct rank {
    uint64_t score;
    uint64_t id;
    uint32_t row;
    bool unscored;
    bool by_text; /* the id is text, and only the batch can tell ties apart */
};

/* Of a number that is not missing. */
ALWAYS_INLINE uint64_t ascending_bits(struct selector selector, const struct batch *batch,
                                      size_t row)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits;

    if (selector.type == TYPE_INT)
        return (uint64_t)batch_column(batch, selector.column)->integers.at[row] ^ sign;
    double value = selector_number(selector, batch, row) + 0.0; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (sign | -(bits >> 63));
}

ALWAYS_INLINE struct rank rank_of(const struct order *order, const struct batch *batch, size_t row)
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

/* Whether `a` cannot beat `b`, which came before it, as far as their numbers tell. */
static inline bool rank_is_no_better(struct rank a, struct rank b)
{
    if (a.unscored != b.unscored)
        return a.unscored;
    return a.score != b.score ? a.score > b.score : a.id >= b.id && !(a.by_text && b.by_text);
}

/* Negative if `a` is better, and 0 for a tie. Each comes with the batch that holds its row. */
static inline int rank_compare(const struct order *order, struct rank a, const struct batch *of_a,
                               struct rank b, const struct batch *of_b)
{
    if (a.unscored != b.unscored)
        return a.unscored ? 1 : -1;
    if (a.score != b.score)
        return a.score > b.score ? 1 : -1;
    if (a.by_text && b.by_text)
        return text_compare(column_text(batch_column(of_a, order->id), a.row),
                            column_text(batch_column(of_b, order->id), b.row));
    return (a.id > b.id) - (a.id < b.id);
}

/* The batch's rows, best first, in a new array. */
struct rank *order_sort(const struct order *order, const struct batch *batch);

/*
 * Merges sorted inputs, holding one batch of each. Among ties, earlier inputs win.
 * Start with a zeroed one and the first four members.
 */
struct sorted_merge {
    const struct order *order;
    size_t count;

    /* Replaces `batch` with the input's next one, which is empty only at its end. */
    bool (*refill)(void *context, size_t input, struct batch *batch);
    void *context;

    struct merge_input {
        struct batch batch;
        struct rank first; /* its best record that has not been merged */
    } * inputs;
    size_array heap;            /* the inputs that have records left */
    ARRAY(struct record) taken; /* but not yet copied */
};

/* Adds the next records to an empty batch, to about this weight. It stays empty at the end. */
bool sorted_merge_next(struct sorted_merge *merge, struct batch *batch, size_t weight);
void sorted_merge_free(struct sorted_merge *merge);

#endif
