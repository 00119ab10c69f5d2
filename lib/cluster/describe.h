/* The side tables that say how a clustering came about. */
#ifndef ADIT_CLUSTER_DESCRIBE_H
#define ADIT_CLUSTER_DESCRIBE_H

#include "lib/cluster/front.h"

/* Puts `front`, `range`, `method` and `neighbours` in the head, and for a table `scales`. */
void describe_search(const struct clustering *found, const struct solution *chosen,
                     struct head *head);

/* The side table of a shard: a row for each record, and a column of clusters for each solution. */
struct table *describe_partitions(const struct clustering *found, const struct table *records);

#endif
