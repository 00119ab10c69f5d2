/* Puts a clustering into records and side tables. */
#ifndef ADIT_CLUSTER_DESCRIBE_H
#define ADIT_CLUSTER_DESCRIBE_H

#include "lib/cluster/solution.h"

/* Gives `records` the columns `cluster` and `similarity`, and returns the table `clusters`. */
struct table *describe_clusters(const struct dataset *dataset, const struct solution *solution,
                                struct table *records);

enum {
    SOLUTION_K,
    SOLUTION_NUMBER,
    SOLUTION_CH,
    SOLUTION_DB,
    SOLUTION_MODULARITY,
    SOLUTION_LARGEST,
    SOLUTION_SMALLEST
};
extern const struct column_spec solution_headings[];

/* The table `front` has every solution, and `range` the one picked for each k. */
struct table *describe_solutions(const solution_array *solutions, const struct solution *chosen,
                                 bool range);

#endif
