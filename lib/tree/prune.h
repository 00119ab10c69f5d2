/*
 * Pessimistic pruning, from the leaves up: a node stays, becomes a leaf, or gives way to its
 * heaviest branch, whichever is expected to make the fewest errors.
 */
#ifndef ADIT_TREE_PRUNE_H
#define ADIT_TREE_PRUNE_H

#include "lib/tree/draft_tree.h"

/* The errors to expect of a leaf: the upper end of a confidence interval on those that it made. */
struct error_estimator {
    float confidence;
    float square; /* of the normal deviate, from C4.5's own coarse table */
};

struct error_estimator error_estimator_of(double percent);
float error_estimate(struct error_estimator estimator, float weight, float errors);

/* By these rows, which include those that it was grown from. */
void draft_tree_prune(struct draft_tree *draft, const struct training_set *set,
                      struct error_estimator estimator, const uint32_t *rows, size_t count);

#endif
