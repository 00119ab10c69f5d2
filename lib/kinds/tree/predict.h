/* Sends a case down a tree. Where its value is unknown, it goes down every branch in part. */
#ifndef ADIT_KINDS_TREE_PREDICT_H
#define ADIT_KINDS_TREE_PREDICT_H

#include "lib/kinds/tree/tree.h"

/* The case's number, or the code of its discrete value; NaN if it is unknown. */
typedef double value_function(void *context, size_t attribute);

/* The part of a case that is at a node. */
struct partial_case {
    uint32_t node;
    double weight; /* as Release 8 divides it, by the weight of each test */
    double share;  /* divided by the weight of its branches, so that the shares add up to 1 */
};

/* One thread's own. Start with a zeroed one and `tree`, which is linked. */
struct classifier {
    const struct tree *tree;
    real_array totals; /* for each class, after tree_classify: its share of the leaves reached */
    index_array touched;
    ARRAY(struct partial_case) pending;
    ARRAY(struct partial_case) reached;
    bool divided; /* the case met an unknown value */
    struct shrinking shrinking;
};

/* Gives the class of greatest total, the first on ties. */
uint32_t tree_classify(struct classifier *classifier, value_function *value, void *context);

/* The shrunk probability of each class, for the case that was classified last. */
void tree_probabilities(struct classifier *classifier, double *probabilities);
void classifier_free(struct classifier *classifier);

#endif
