/* One of the boosted models that grow in step: its rows, and their scores so far. */
#ifndef ADIT_TREE_BOOST_MEMBER_H
#define ADIT_TREE_BOOST_MEMBER_H

#include "kernels/newton.h"
#include "lib/tree/binned_table.h"

/* Sums are kept for each block of the table, and so do not depend on the threads. */
struct member {
    const struct binned_table *table;
    struct scored_rows rows;
    uint32_t *labels;
    float *weights;        /* 0 for the rows that it does not learn from */
    size_t learned;        /* how many it does */
    index_array held;      /* ascending */
    float *gradient_sizes; /* for each block in turn, the sum of |g| of each output */
    double *losses;        /* for each block, of its held rows */
};

/* It has no rows yet, and scores of 0. */
void member_init(struct member *member, const struct binned_table *table, size_t outputs);
void member_free(struct member *member);

static inline void member_learn(struct member *member, uint32_t row)
{
    member->weights[row] = (float)binned_weight(member->table, row);
    member->learned++;
}

/* From now on it holds no row out. */
void member_learn_held(struct member *member);

/* Adds a tree for each output to the scores of one block. Many blocks may be done at once. */
void member_add_trees(const struct member *member, const struct split_series *trees, size_t block);

double member_held_loss(const struct member *member);

/* Draws about `share` of the rows that it learns from: evenly, or with more of those of large |g|.
 */
struct row_draw member_plan_draw(const struct member *member, size_t output, double share,
                                 bool by_gradient);

#endif
