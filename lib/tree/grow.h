/*
 * Grows a tree, and collapses what does not lower its errors. Near the root the threads share each
 * node's features, and below that they take whole subtrees. Either way a node gets the same test.
 */
#ifndef ADIT_TREE_GROW_H
#define ADIT_TREE_GROW_H

#include "lib/base/random.h"
#include "lib/tree/candidate.h"

/*
 * From these rows, which ascend, out of `population` that could be had.
 * Fails if it gets too deep.
 */
bool draft_tree_grow(struct draft_tree *draft, const struct criteria *criteria,
                     const uint32_t *rows, size_t count, size_t population);

/* 0 stands for C4.5's default. */
struct window_sizes {
    size_t first;
    size_t increment;
};

/*
 * One trial of windowing: grows a tree from a sample, adds rows that it gets wrong, and grows it
 * again. The tree kept is the earliest with the fewest errors on all of the rows.
 */
bool grow_by_window(struct draft_tree *best, const struct criteria *criteria, const uint32_t *rows,
                    size_t count, struct window_sizes sizes, struct random *random);

#endif
