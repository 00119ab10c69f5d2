/* Finds the test that most lowers the loss at a node of a boosted tree. */
#ifndef ADIT_TREE_NEWTON_CUT_H
#define ADIT_TREE_NEWTON_CUT_H

#include "lib/tree/newton_tree.h"

/* The settings in the units of the words, which are `scale` times the true ones. */
struct cut_finder {
    const struct binned_table *table;
    const struct histogram_layout *layout;
    cuts_score_function *score_cuts;
    struct cut_limits limits;
    float scale;
    float least_gain; /* at the level at hand */
    float value_charge;
};

struct cut_finder cut_finder_of(const struct binned_table *table,
                                const struct histogram_layout *layout,
                                const struct newton_job *job);

/*
 * Gives the node a test and its gain, if one gains enough, and then the sum of the rows that pass.
 * `total` is that of all of the node's rows.
 */
uint64_t cut_finder_choose(const struct cut_finder *finder, struct forest_node *node,
                           uint64_t *histogram, uint64_t total);

#endif
