/* From a table to C4.5 Release 8's tree, with its errors. */
#ifndef ADIT_TREE_TRAIN_H
#define ADIT_TREE_TRAIN_H

#include "lib/tree/grow.h"

struct train_options {
    struct feature_options columns;
    size_t least;
    double confidence; /* in percent */
    bool subsets;
    bool by_gain;
    bool unpruned;
    size_t trials; /* of windowing; 0 to grow one tree from all of the rows */
    struct window_sizes window;
    size_t folds; /* 0 for no cross-validation */
    size_t seed;
};

struct training {
    struct tree tree;
    size_t unpruned_nodes;
    size_t rows;
    size_t errors;
    double cv_errors; /* NaN without folds */
    double test_rows; /* the same, until the caller has tested the tree */
    double test_errors;
};

/* Reads all of `input`. */
bool tree_train(struct training *training, struct reader *input,
                const struct train_options *options);

/* Gives the tree as records, with the side table `summary`, and takes it over. */
struct reader *reader_of_training(struct training *training, const struct train_options *options,
                                  const struct head *from);

#endif
