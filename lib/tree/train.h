/* From a table to a model of classes, with its errors. */
#ifndef ADIT_TREE_TRAIN_H
#define ADIT_TREE_TRAIN_H

#include "lib/kinds/forest/forest.h"
#include "lib/kinds/model.h"
#include "lib/tree/folds.h"
#include "lib/tree/grow.h"

/* After the first come the forms of a forest, in their order. */
enum { MODEL_C45, MODEL_SMALL, MODEL_RULES, MODEL_BOOST };

/* Follows the enum, and ends in NULL. */
extern const char *const model_names[];

struct train_options {
    unsigned model;
    struct feature_options columns;
    size_t folds; /* 0 for no cross-validation */
    size_t seed;
    size_t most_leaves; /* of a small tree or of rules; 0 for no limit */

    /* For C4.5's tree. */
    size_t least;
    double confidence; /* in percent */
    bool subsets;
    bool by_gain;
    bool unpruned;
    size_t trials; /* of windowing; 0 to grow one tree from all of the rows */
    struct window_sizes window;
};

/* A figure that was not measured is NaN. */
struct training {
    struct tree tree;     /* either this is empty... */
    struct forest forest; /* ...or this */
    size_t rows;
    size_t errors;
    double unpruned_nodes;
    struct validation validation;
    double test_rows; /* the caller may fill in these two */
    double test_errors;
};

/* Reads all of `input`. */
bool train(struct training *training, struct reader *input, const struct train_options *options);

/* Its two ways, from a set that has been read. */
bool c45_train(struct training *training, struct training_set *set,
               const struct train_options *options);
bool forest_train(struct training *training, struct training_set *set,
                  const struct train_options *options);

/* For model_test. It stays the training's. */
struct model trained_model(struct training *training);

/* Gives the model as records, with the side table `summary`, and takes it over. */
struct reader *reader_of_training(struct training *training, const struct head *from);

#endif
