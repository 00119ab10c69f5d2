/* What all models of classes share: the columns that they add, and the choice by cost. */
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

/* What a model of classes supplies. The last two run on many threads at once. */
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

/* For the `bind` of a model_kind. */
struct predictor *classifier_bind(const struct classifier_kind *kind, const struct model *model,
                                  const struct predict_options *options, struct head *head);

#endif
