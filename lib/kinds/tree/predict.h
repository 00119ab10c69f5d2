/* Sends a case down a tree. Where its value is unknown, it goes down every branch in part. */
#ifndef ADIT_KINDS_TREE_PREDICT_H
#define ADIT_KINDS_TREE_PREDICT_H

#include "lib/kinds/tree/tree.h"

/* The case's number, or the code of its discrete value; NaN if it is unknown. */
typedef double value_function(void *context, size_t attribute);

/* One thread's own. Start with a zeroed one and `tree`, which is linked. */
struct classifier {
    const struct tree *tree;
    real_array totals; /* for each class, after classify: its probability */
    index_array touched;
    ARRAY(struct partial_case) pending;
};

/* Gives the class of greatest total, the first on ties. */
uint32_t tree_classify(struct classifier *classifier, value_function *value, void *context);
void classifier_free(struct classifier *classifier);

#endif
