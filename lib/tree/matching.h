/* Finds a tree's attributes among the columns of other records, and reads them as the tree does. */
#ifndef ADIT_TREE_MATCHING_H
#define ADIT_TREE_MATCHING_H

#include "formats/record/selector.h"
#include "lib/tree/classify.h"

struct matching {
    const struct tree *tree;
    struct selector *selectors; /* for each attribute; NO_COLUMN for a term that the input lacks */
    struct case_reader *slots;
};

/* Free it even if this fails. */
bool matching_init(struct matching *matching, const struct tree *tree, const struct schema *schema);

/* Prepares one of a flow's slots for the records of a batch. */
void matching_begin(struct matching *matching, const struct batch *batch, size_t slot);

/* Gives a record's class, and the probabilities of all, which last until the slot's next use. */
uint32_t matching_classify(struct matching *matching, size_t slot, size_t row,
                           const double **probabilities);

/* Warns of the values that the tree had never seen. */
void matching_report(const struct matching *matching);
void matching_free(struct matching *matching);

#endif
