/* Gives biclusters the column `msr`, from the matrix that their rows refer to. */
#ifndef ADIT_BICLUSTER_SCORER_H
#define ADIT_BICLUSTER_SCORER_H

#include "formats/record/flow.h"
#include "kernels/device.h"

struct scorer_options {
    double delta; /* keep only scores up to this; NaN keeps all */
    bool normalize;
    const struct device_request *device;
};

/* Rewrites `head`, the input's, to describe the output. */
struct scorer *scorer_create(struct head *head, const struct scorer_options *options);

/* If `cutoff` is not NULL, records that score above it may be dropped. It only falls. */
void scorer_add_steps(struct scorer *scorer, struct flow *flow, const _Atomic double *cutoff);
void scorer_free(struct scorer *scorer);

#endif
