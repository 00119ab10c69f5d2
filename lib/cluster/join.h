/* Joins the searches of several shards. Each carries its whole front, so any solution can win. */
#ifndef ADIT_CLUSTER_JOIN_H
#define ADIT_CLUSTER_JOIN_H

#include "formats/stream/shard_set.h"
#include "lib/cluster/front.h"

/* The side table of a shard: a row for each record, and a column of clusters for each solution. */
struct table *partitions_of(const solution_array *solutions, const struct dataset *dataset,
                            const struct table *records);

/* The records, clustered as the joint front's pick. With no `pick`, it is by the run's own rule. */
struct reader *clusters_join(const struct shard_set *set, const struct pick *pick);

#endif
