/* The one interface of the results that predict, and the loop that applies any of them. */
#ifndef ADIT_KINDS_MODEL_H
#define ADIT_KINDS_MODEL_H

#include "formats/read/input.h"
#include "lib/features/binding.h"

struct predict_options {
    bool probabilities; /* of every class */
    string_array costs; /* each CLASS=C */
    bool explain;
    bool frequencies;
    double interval;    /* the share of the true values that it should hold, if that is above 0 */
    bool forecast;      /* a blank target takes its own prediction... */
    size_t ahead;       /* ...and so many blank records follow the input */
    string_array texts; /* the columns that make up a document */

    size_t top;   /* how many items to recommend, or 0 for the usual number */
    double power; /* or else 0 or NaN */
    bool hide_one;
    uint64_t seed;
};

/* A bit for each that only some kinds honour. Each also has a row in check_options of model.c. */
enum {
    PREDICT_PROBABILITIES = 1 << 0,
    PREDICT_COST = 1 << 1,
    PREDICT_EXPLAIN = 1 << 2,
    PREDICT_FREQUENCIES = 1 << 3,
    PREDICT_INTERVAL = 1 << 4,
    PREDICT_AHEAD = 1 << 5,
    PREDICT_RECOMMEND = 1 << 6,
};

/* The columns that a model adds, as annotations. The first is `predicted`. */
struct added_columns {
    struct head *head;
    size_array places; /* in its schema */
};

static inline struct field *model_add_column(struct added_columns *added, const char *name,
                                             enum type type)
{
    size_t place = head_put_column(added->head, name, type, ROLE_ANNOTATION);

    array_push(&added->places, place);
    return added->head->schema.at[place];
}

/* A row of the table in model.c. Each function takes what `read` gave. */
struct model_kind {
    const char *name;   /* the kind of its records */
    const char *unseen; /* ends the warning about categories that it never saw */
    unsigned options;   /* the PREDICT_ bits of those that it honours */

    /* Reads a whole model, and checks all of it. */
    void *(*read)(struct reader *reader);

    /*
     * A kind that reads more than tables may have these two. The first says what a file of text is
     * to it. The second gives the records to predict for: the input, or a new reader of what it
     * makes of that.
     */
    enum want (*want)(const void *model);
    struct reader *(*convert)(void *model, struct reader *input,
                              const struct predict_options *options);

    /*
     * A kind that gives other than one record for each has these two, in place of all down to
     * `report`. The first makes `head`, a copy of the input's, that of the output.
     */
    bool (*bind)(void *model, const struct predict_options *options, struct head *head);
    bool (*run)(void *model, struct reader *input, struct writer *output);

    /* Appends the features, which `predict` knows by their positions. Gives the target's name. */
    const char *(*list_features)(const void *model, model_feature_array *features);

    /* A model of classes has this (classes/classes.h) in place of the next two. */
    const struct classifier_kind *classifier;

    /* Calls model_add_column for each. Fails on options that do not suit this one model. */
    bool (*add_columns)(void *model, const struct predict_options *options,
                        struct added_columns *added);

    /*
     * Fills those `count` empty columns for one batch. It runs on many threads at once, unless a
     * feature has lags: then it gets the batches in order.
     */
    void (*predict)(void *model, struct feature_batch *batch, struct column *added, size_t count);

    /* Warns of what it met in so many records. It may be NULL. */
    void (*report)(const void *model, size_t records);
    void (*free)(void *model);
};

struct model {
    const struct model_kind *kind;
    void *data;
};

bool model_read(struct model *model, struct reader *reader);
void model_free(struct model *model);

/* How to open new records, and what becomes of them. Close the result unless it is `input`. */
enum want model_want(const struct model *model);
struct reader *model_convert(const struct model *model, struct reader *input,
                             const struct predict_options *options);

/*
 * Binds a model to `head`, a copy of the input's, and adds its columns. The model and the options
 * must outlive it.
 */
struct predictor *predictor_create(const struct model *model, const struct predict_options *options,
                                   struct head *head);

/* Moves all of the input to the output, with those columns, and frees the predictor. */
bool predictor_run(struct predictor *predictor, struct reader *input, struct writer *output);

/* For a model of classes: counts the records that have one, and those that it gets wrong. */
bool model_test(const struct model *model, struct reader *input, size_t *rows, size_t *errors);

#endif
