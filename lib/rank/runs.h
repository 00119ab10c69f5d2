/* Sorted runs of records, put aside in a spool, and merged back in order. */
#ifndef ADIT_RANK_RUNS_H
#define ADIT_RANK_RUNS_H

#include "formats/record/order.h"
#include "lib/base/file.h"

struct run {
    size_t next; /* where its next batch is in the spool */
    size_t end;
};

/* Start with a zeroed one and the first three members. Among ties, earlier runs come first. */
struct runs {
    const struct order *order;
    const struct schema *schema;
    const struct batch *last; /* a run that stays in memory, and follows the others */

    size_t last_taken;
    struct spool spool;
    ARRAY(struct run) spooled;
    struct sorted_merge merge;
    byte_array buffer;
};

bool runs_add(struct runs *runs, const struct batch *sorted);

/* Resets `batch` and fills it with the next records. It stays empty at the end. */
bool runs_merge(struct runs *runs, struct batch *batch);
void runs_free(struct runs *runs);

#endif
