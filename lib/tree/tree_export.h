/* Turns a draft into a tree that stands without its training set. */
#ifndef ADIT_TREE_TREE_EXPORT_H
#define ADIT_TREE_TREE_EXPORT_H

#include "lib/tree/draft_tree.h"

struct exported_tree {
    struct tree tree;
    index_array features; /* for each of its attributes */
};

/* A pruned one's subsets first lose the values that cannot reach them, in the draft too. */
void tree_export(struct exported_tree *exported, struct draft_tree *draft,
                 const struct training_set *set, bool pruned);
void exported_tree_free(struct exported_tree *exported);

/*
 * Counts the rows that it gets wrong, and flags them in `wrong`. `probabilities` gets those of
 * each row in turn. Either may be NULL.
 */
size_t exported_tree_errors(const struct exported_tree *exported, const struct training_set *set,
                            const uint32_t *rows, size_t count, bool *wrong, double *probabilities);

#endif
