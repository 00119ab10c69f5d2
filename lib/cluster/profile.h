/* What each cluster is about: its words or columns, and its most central documents. */
#ifndef ADIT_CLUSTER_PROFILE_H
#define ADIT_CLUSTER_PROFILE_H

#include "lib/cluster/solution.h"

/* Gives `records` the columns `cluster` and `similarity`, and returns the table `clusters`. */
struct table *profile_clusters(const struct dataset *dataset, const struct solution *solution,
                               const table_array *excerpts, struct table *records);

#endif
