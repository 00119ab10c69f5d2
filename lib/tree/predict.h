/* Applies a tree to records, whose columns are matched by name and read by the model's types. */
#ifndef ADIT_TREE_PREDICT_H
#define ADIT_TREE_PREDICT_H

#include "formats/record/writer.h"
#include "lib/kinds/tree/tree.h"

/* Reads all of `input`, and counts the records that have a class, and those of them that the tree
 * gets wrong. */
bool tree_test(const struct tree *tree, struct reader *input, size_t *rows, size_t *errors);

/* Adds a COLUMN=TYPE for the target and for each attribute, as text_options has them. */
void tree_list_types(const struct tree *tree, string_array *types);

/*
 * Adds the columns of the predictions to `head`, a copy of the input's.
 * The tree must outlive it.
 */
struct tree_predictor *tree_predictor_create(const struct tree *tree, struct head *head,
                                             bool all_probabilities);

/* Moves all of the input to the output, with those columns, and frees the predictor. */
bool tree_predictor_run(struct tree_predictor *predictor, struct reader *input,
                        struct writer *output);

#endif
