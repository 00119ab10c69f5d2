/* Puts a clustering into records and side tables. */
#ifndef ADIT_CLUSTER_DESCRIBE_H
#define ADIT_CLUSTER_DESCRIBE_H

#include "lib/cluster/solution.h"

/* Gives `records` the columns `cluster` and `similarity`, and returns the table `clusters`. */
struct table *describe_clusters(const struct dataset *dataset, const struct solution *solution,
                                struct table *records);

/* The table `front` has every solution, and `range` the one picked for each k. */
struct table *describe_solutions(const solution_array *solutions, const struct solution *chosen,
                                 bool range);

/* The side table of a shard: a row for each record, and a column of clusters for each solution. */
struct table *describe_partitions(const solution_array *solutions, const struct dataset *dataset,
                                  const struct table *records);

#endif
