/* What all models of classes share: the columns that they add, and the choice of a class by cost.
 */
#ifndef ADIT_KINDS_CLASSES_CLASSES_H
#define ADIT_KINDS_CLASSES_CLASSES_H

#include "lib/kinds/model.h"

#define NO_CLASS UINT32_MAX

/* The options that every model of classes honours. */
enum { PREDICT_CLASSES = PREDICT_PROBABILITIES | PREDICT_COST | PREDICT_EXPLAIN };

/* A run of one batch's records. */
struct class_block {
    const struct predict_options *options;
    struct feature_batch *batch;
    size_t first;
    size_t count;
    double *probabilities; /* for each of those records in turn, one for each class */
    uint32_t *predicted;   /* for each: NO_CLASS at first, which stands for the most probable */
    struct column *reasons;
};

/* The `classifier` of a model_kind. The last two run on many threads at once. */
struct classifier_kind {
    const struct dictionary *(*classes)(const void *model);

    /* Fills `probabilities`. It may also choose classes, which stand unless costs are given. */
    void (*classify)(const void *model, const struct class_block *block);

    /* Now that `predicted` is final, adds a text to `reasons` for each record. */
    void (*explain)(const void *model, const struct class_block *block);
};

/* The reason of a model that asks nothing of a case. */
#define UNCONDITIONAL "all cases"

/* Adds the reason that an earlier record of the column has. */
void reason_repeat(struct column *reasons, size_t row);

/* Adds the columns that the options call for. The arguments must outlive it. */
struct class_predictor *class_predictor_create(const struct model *model,
                                               const struct predict_options *options,
                                               struct added_columns *added);

/* As the `predict` of a model_kind. */
void class_predictor_fill(const struct class_predictor *self, struct feature_batch *batch,
                          struct column *added);

/* It may be NULL. */
void class_predictor_free(struct class_predictor *self);

#endif
