/* What is kept of a stream to draw it. Its size does not grow with the stream's. */
#ifndef ADIT_PLOT_DATA_H
#define ADIT_PLOT_DATA_H

#include "formats/record/flow.h"

struct digest {
    const struct reader *input; /* done */
    struct table *leaders;      /* the best records, best first, with their sets expanded */
    struct table *sample;       /* records drawn evenly at random, in random order */

    /* What makes a leader: a column's smallest or largest values. NULL if they are the first. */
    const char *ranked_by;
    bool descending;
};

/*
 * Reads all of the input, keeping at most so many leaders; SIZE_MAX keeps all, in their order.
 * `watch` may be NULL, and sees every batch in order.
 */
bool digest_read(struct digest *digest, struct reader *input, size_t leaders, flow_function *watch,
                 void *context);

/* The side table of that name, before or after the records; or NULL. */
const struct table *digest_table(const struct digest *digest, const char *name);

void digest_free(struct digest *digest);

#endif
