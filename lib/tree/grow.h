/*
 * Grows a tree, and collapses what does not lower its errors. Near the root the threads share each
 * node's features, and below that they take whole subtrees. Either way a node gets the same test.
 */
#ifndef ADIT_TREE_GROW_H
#define ADIT_TREE_GROW_H

#include "lib/tree/candidate.h"

/*
 * From these rows, which ascend, out of `population` that could be had.
 * Fails if it gets too deep.
 */
bool sapling_grow(struct sapling *sapling, const struct criteria *criteria, const uint32_t *rows,
                  size_t count, size_t population);

#endif
