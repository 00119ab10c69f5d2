/* Windowing: grows a tree from a sample, adds rows that it gets wrong, and grows it again. */
#ifndef ADIT_TREE_WINDOW_H
#define ADIT_TREE_WINDOW_H

#include "lib/base/random.h"
#include "lib/tree/candidate.h"

/* 0 stands for C4.5's default. */
struct window_sizes {
    size_t first;
    size_t increment;
};

/* One trial. The tree kept is the earliest with the fewest errors on all of the rows. */
bool grow_by_window(struct sapling *best, const struct criteria *criteria, const uint32_t *rows,
                    size_t count, struct window_sizes sizes, struct random *random);

#endif
