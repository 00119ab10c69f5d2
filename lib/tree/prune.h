/*
 * Pessimistic pruning, from the leaves up: a node stays, becomes a leaf, or gives way to its
 * heaviest branch, whichever is expected to make the fewest errors.
 */
#ifndef ADIT_TREE_PRUNE_H
#define ADIT_TREE_PRUNE_H

#include "lib/tree/pessimism.h"
#include "lib/tree/sapling.h"

/* By these rows, which include those that it was grown from. */
void sapling_prune(struct sapling *sapling, const struct training_set *set,
                   struct pessimism pessimism, const uint32_t *rows, size_t count);

#endif
