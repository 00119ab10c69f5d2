/* The one interface of the results that predict. */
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

struct model {
    const struct model_kind *kind;
    void *data;
};

/* A model that is bound to the columns of some input. Each kind puts its own state behind it. */
struct predictor {
    bool (*run)(struct predictor *predictor, struct reader *input, struct writer *output);
};

/* A row of the table in model.c. A `void *model` is what `read` gave. */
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
     * Appends the features, which the predictor knows by their positions, and gives the target's
     * name. It is NULL for rules, which take whole baskets.
     */
    const char *(*list_features)(const void *model, model_feature_array *features);

    /* As predictor_create. Most kinds leave it to per_record_bind or classifier_bind. */
    struct predictor *(*bind)(const struct model *model, const struct predict_options *options,
                              struct head *head);
    void (*free)(void *model);
};

bool model_read(struct model *model, struct reader *reader);
void model_free(struct model *model);

/* How to open new records, and what becomes of them. Close the result unless it is `input`. */
enum want model_want(const struct model *model);
struct reader *model_convert(const struct model *model, struct reader *input,
                             const struct predict_options *options);

/*
 * Binds a model to `head`, a copy of the input's, and makes that the output's. The model and the
 * options must outlive it.
 */
struct predictor *predictor_create(const struct model *model, const struct predict_options *options,
                                   struct head *head);

/* Predicts for all of the input, and frees the predictor. */
static inline bool predictor_run(struct predictor *predictor, struct reader *input,
                                 struct writer *output)
{
    return predictor->run(predictor, input, output);
}

/* For a model of classes: counts the records that have one, and those that it gets wrong. */
bool model_test(const struct model *model, struct reader *input, size_t *rows, size_t *errors);

#endif
