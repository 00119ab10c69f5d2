/* A tree while it is grown and pruned. Its tests refer to a training set's codes. */
#ifndef ADIT_TREE_DRAFT_TREE_H
#define ADIT_TREE_DRAFT_TREE_H

#include "lib/tree/training_set.h"

#define NO_BRANCH UINT32_MAX

/* How finely growing and pruning cut a tree up, so that the threads finish together. */
enum { SUBTREES_PER_THREAD = 16 };

/* A zeroed one is an empty leaf. */
struct draft_node {
    struct draft_node *children;
    uint32_t *routes; /* of a test on subsets: each value's branch */
    struct class_weight *class_weights;
    uint32_t class_count;
    uint32_t branches; /* 0 for a leaf */
    uint32_t feature;
    uint32_t threshold; /* the greatest code that takes the first branch */
    uint32_t class;
    float weight;
    float errors;   /* of its leaves, as it was grown */
    float estimate; /* the same, pessimistically, once it is pruned */
};

/* Each thread takes its memory from an arena of its own. */
struct draft_tree {
    struct draft_node root;
    struct arena *arenas;
};

void draft_tree_init(struct draft_tree *draft);
void draft_tree_free(struct draft_tree *draft);

/* Zeroed, and freed with the draft. */
void *draft_tree_allocate(struct draft_tree *draft, size_t count, size_t size);

/*
 * Sets a node's weight, class weights and class from its weight of each class. A class that ties
 * stays. Gives its errors as a leaf.
 */
float draft_node_weigh(struct draft_node *node, struct draft_tree *draft, const double *weights,
                       size_t classes);

/* `branches` for an unknown value. */
static inline uint32_t draft_node_branch(const struct draft_node *node,
                                         const struct coded_feature *feature, uint32_t row)
{
    uint32_t code = feature_code(feature, row);

    if (feature->kind != FEATURE_CATEGORY)
        return (uint32_t)(code > node->threshold) + (code == feature->size);
    if (code == feature->size)
        return node->branches;
    return node->routes ? node->routes[code] : code;
}

size_t draft_node_size(const struct draft_node *node);

#endif
