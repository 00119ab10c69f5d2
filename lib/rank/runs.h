/* Sorted runs of records, put aside in a spool, and merged back in order. */
#ifndef ADIT_RANK_RUNS_H
#define ADIT_RANK_RUNS_H

#include "lib/base/file.h"
#include "lib/rank/merger.h"

struct run {
    size_t next; /* where its next batch is in the spool */
    size_t end;
};

/* Start with a zeroed one, `order` and `schema`. */
struct runs {
    const struct order *order;
    const struct schema *schema;
    struct spool spool;
    ARRAY(struct run) runs;
    struct merger merger;
    byte_array buffer;
};

/* Adds a run of these rows of `batch`. Among ties, earlier runs come first. */
bool runs_add(struct runs *runs, const struct batch *batch, const struct rank *sorted,
              size_t count);

/* Resets `batch` and fills it with the next records. It stays empty at the end. */
bool runs_merge(struct runs *runs, struct batch *batch);
void runs_free(struct runs *runs);

#endif
