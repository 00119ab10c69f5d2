/* The weight of each class for each value of a discrete feature, at one node. */
#ifndef ADIT_TREE_CROSSTAB_H
#define ADIT_TREE_CROSSTAB_H

#include "lib/tree/candidate.h"

struct crosstab {
    const struct split_node *here;
    size_t count;           /* of rows: values that are absent may have none */
    const uint32_t *values; /* of each row, ascending */
    double *cells;          /* a row has one for every class */
    double *totals;
    float known;
    float unknown;
    float base; /* the information of the known cases, for each unit of weight */
};

/* From the sum of the groups' T. */
static inline float crosstab_gain(const struct crosstab *table, float groups)
{
    return (1 - table->unknown / table->here->node->weight) * (table->base - groups / table->known);
}

/*
 * Merges the `size` values into subsets, starting from the test `ordinary`, which has a branch for
 * each. It spoils the cells. `routes` and `branches` are as for test_values.
 */
struct test crosstab_subsets(const struct crosstab *table, struct test ordinary, uint32_t size,
                             struct test_scratch *scratch, uint32_t *routes, uint32_t *branches);

#endif
