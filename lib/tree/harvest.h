/* Turns a sapling into a tree that stands without its training set. */
#ifndef ADIT_TREE_HARVEST_H
#define ADIT_TREE_HARVEST_H

#include "lib/tree/sapling.h"

struct harvest {
    struct tree tree;
    index_array features; /* for each of its attributes */
};

/* A pruned one's subsets are first tidied, in the sapling too. */
void harvest_init(struct harvest *harvest, struct sapling *sapling, const struct training_set *set,
                  bool pruned);
void harvest_free(struct harvest *harvest);

/* Counts the rows that it gets wrong, and flags them in `wrong` unless that is NULL. */
size_t harvest_errors(const struct harvest *harvest, const struct training_set *set,
                      const uint32_t *rows, size_t count, bool *wrong);

#endif
