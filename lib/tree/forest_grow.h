/* The three ways to grow a forest. */
#ifndef ADIT_TREE_FOREST_GROW_H
#define ADIT_TREE_FOREST_GROW_H

#include "lib/tree/binned_table.h"

/* Boosting grows a tree for each class in every round. */
enum { MOST_BOOSTED_CLASSES = 500 };

struct forest_job {
    const struct binned_table *table;
    const index_array *rows; /* to learn from, ascending */
    size_t most_leaves;      /* 0 for no limit */
    size_t seed;
};

/* Adds the trees to a forest that has none. */
typedef void forest_grow_function(struct forest *forest, const struct forest_job *job);

forest_grow_function grow_small_tree, grow_rule_list, grow_boosted_trees;

#endif
