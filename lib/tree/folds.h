/* Cross-validation, for any model of classes. */
#ifndef ADIT_TREE_FOLDS_H
#define ADIT_TREE_FOLDS_H

#include "lib/base/random.h"
#include "lib/tree/training_set.h"

/*
 * The part of each of `rows`. They are shuffled, sorted by class and dealt out, so that every part
 * has its share of each class. Copies of a row share its part.
 */
uint32_t *deal_by_class(const struct training_set *set, const index_array *rows, size_t parts,
                        struct random *random);

struct fold {
    index_array learned; /* both ascend */
    index_array held;
    double *probabilities; /* to be filled: for each held row in turn, one for each class */
    size_t errors;         /* and how many of those rows the model gets wrong */
};

typedef bool fold_function(void *context, struct fold *fold);

struct validation {
    size_t folds;
    size_t seed;
    double errors;
    double auc;
    double log_loss;
};

/* Fills in the figures, over the held rows of all folds together. */
bool cross_validate(struct validation *validation, const struct training_set *set,
                    fold_function *run, void *context);

#endif
