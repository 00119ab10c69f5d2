/* Applies a tree to records, whose columns are matched by name and read by the model's types. */
#ifndef ADIT_TREE_PREDICT_H
#define ADIT_TREE_PREDICT_H

#include "formats/record/tree.h"

/* Reads all of `input`, and counts the records that have a class, and those of them that the tree
 * gets wrong. */
bool tree_test(const struct tree *tree, struct reader *input, size_t *rows, size_t *errors);

#endif
