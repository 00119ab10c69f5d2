/* The predictor of any model that reads features from each record, and adds columns to it. */
#ifndef ADIT_KINDS_PER_RECORD_H
#define ADIT_KINDS_PER_RECORD_H

#include "lib/kinds/model.h"

/* The columns that a model adds, as annotations. The first is `predicted`. */
struct added_columns {
    struct head *head;
    size_array places; /* in its schema */
};

struct field *model_add_column(struct added_columns *added, const char *name, enum type type);

/* Each function takes the `state` that per_record_bind was given. The last two may be NULL. */
struct per_record_kind {
    /* Calls model_add_column for each. Fails on options that do not suit this one model. */
    bool (*add_columns)(void *state, const struct predict_options *options,
                        struct added_columns *added);

    /*
     * Fills those `count` empty columns for one batch. It runs on many threads at once, unless a
     * feature has lags: then it gets the batches in order.
     */
    void (*predict)(void *state, struct feature_batch *batch, struct column *added, size_t count);

    /* Warns of what it met in so many records. */
    void (*report)(const void *state, size_t records);
    void (*free)(void *state);
};

/* For the `bind` of a model_kind that lists its features. */
struct predictor *per_record_bind(const struct per_record_kind *kind, void *state,
                                  const struct model *model, const struct predict_options *options,
                                  struct head *head);

/* In place of predictor_run, for such a predictor of classes: as model_test. */
bool per_record_test(struct predictor *predictor, struct reader *input, size_t *rows,
                     size_t *errors);

#endif
