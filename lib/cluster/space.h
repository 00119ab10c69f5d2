/* The vectors that are searched, and on which solutions are measured. */
#ifndef ADIT_CLUSTER_SPACE_H
#define ADIT_CLUSTER_SPACE_H

#include "lib/cluster/neighbours.h"
#include "lib/cluster/unit_rows.h"

struct space {
    struct unit_rows rows; /* its own if they are smoothed, and otherwise the dataset's */
    bool smoothed;
    struct vectors vectors;
    struct sparse neighbours;
};

void space_init(struct space *space, const struct unit_rows *rows, bool smoothed);
void space_free(struct space *space);

#endif
