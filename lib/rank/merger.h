/* Merges sorted strands of records, holding one batch of each. Among ties, earlier strands win. */
#ifndef ADIT_RANK_MERGER_H
#define ADIT_RANK_MERGER_H

#include "lib/rank/order.h"

/* Start with a zeroed one and the first four members. */
struct merger {
    const struct order *order;
    size_t count;

    /* Replaces `batch` with the strand's next one, which is empty only at its end. */
    bool (*refill)(void *context, size_t strand, struct batch *batch);
    void *context;

    struct strand {
        struct batch batch;
        struct rank first; /* its best record that has not been merged */
    } * strands;
    size_array heap;            /* the strands that have records left */
    ARRAY(struct record) taken; /* but not yet copied */
};

/* Adds the next records to an empty batch, to about this weight. It stays empty at the end. */
bool merger_next(struct merger *merger, struct batch *batch, size_t weight);
void merger_free(struct merger *merger);

#endif
