/* Grows one tree of a boosted model, a level at a time. */
#ifndef ADIT_TREE_NEWTON_TREE_H
#define ADIT_TREE_NEWTON_TREE_H

#include "kernels/newton.h"
#include "lib/tree/binned_table.h"

/* A node's score is -rate G / (H + l2), and a test's gain is the rise in G^2 / (H + l2). */
struct newton_settings {
    size_t depth; /* 8 at most */
    double rate;
    double l2;
    double least_curvature; /* H, of each branch */
    double depth_charge;    /* a test must gain this times the square of its depth, from 0 */
    double value_charge;    /* what a category pays for each value beyond two */
};

struct newton_job {
    const struct newton_settings *settings;
    struct row_draw draw;
    const index_array *columns; /* that it may test */
};

/* Room to grow one tree at a time, with its rows in so many parts, which threads share. */
struct newton_grower *newton_grower_create(const struct binned_table *table, size_t parts);

/* It may be NULL. */
void newton_grower_free(struct newton_grower *grower);

/* The tree does not depend on the number of parts. */
struct forest_tree newton_tree_grow(struct newton_grower *grower, const struct newton_job *job);

#endif
