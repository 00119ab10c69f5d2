/* Sends rows that are already binned down a forest. */
#ifndef ADIT_KINDS_FOREST_APPLY_H
#define ADIT_KINDS_FOREST_APPLY_H

#include "lib/kinds/forest/forest.h"

/* The most rows in a block. Their bins and leaves stay in the nearest cache. */
enum { BLOCK_ROWS = 2048 };

/* Some rows, a column at a time. */
struct bin_block {
    size_t count;

    /* The bin of each row. It may write them to `room`, which has BLOCK_ROWS bytes. */
    const uint8_t *(*bins)(const struct bin_block *block, size_t feature, uint8_t *room);
};

/* A boosted tree as a series of splits, each of which is applied to all rows at once. */
struct split_series {
    size_t count;
    struct leaf_split splits[MOST_BOOSTED_LEAVES - 1];
    uint32_t features[MOST_BOOSTED_LEAVES - 1];
    double scores[MOST_BOOSTED_LEAVES]; /* of the leaves */
};

void split_series_init(struct split_series *series, const struct forest_tree *tree);

/* Gives the place among the series' `scores` of each row. */
void split_series_apply(const struct split_series *series, const struct bin_block *block,
                        uint8_t *leaves);

struct forest_place {
    uint32_t tree;
    uint32_t node;
};

/* For a small tree or rules: the leaf of each row. */
void forest_find_leaves(const struct forest *forest, const struct bin_block *block,
                        struct forest_place *places);

/* For each row in turn, the probability of each class. */
void forest_classify(const struct forest *forest, const struct bin_block *block,
                     double *probabilities);

#endif
