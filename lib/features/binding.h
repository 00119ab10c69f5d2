/*
 * Finds a model's features among the columns of new records, by name alone, and reads each as the
 * model needs it, whatever type the column has there.
 */
#ifndef ADIT_FEATURES_BINDING_H
#define ADIT_FEATURES_BINDING_H

#include "formats/record/flow.h"
#include "lib/features/date_columns.h"
#include "lib/features/features.h"

/* Stands for a category that is not among the model's values. */
#define UNSEEN_VALUE (-1.0)

/* A sparse feature is an entry of a sparse vector: a number that is 0 wherever it is absent. */
enum feature_kind { FEATURE_CATEGORY, FEATURE_NUMBER, FEATURE_SPARSE };

/* The name and the values belong to the model. */
struct model_feature {
    const char *name;
    enum feature_kind kind;
    const struct dictionary *values; /* of a category */
    size_t lags;                     /* it is also read from up to so many records before */
    struct date_reading dates;       /* of a number */
};

typedef ARRAY(struct model_feature) model_feature_array;

/* The features of one batch: each a number or the code of a category, and NaN if it is missing. */
struct feature_batch {
    const struct batch *records;
    struct feature_column {
        struct selector from; /* NO_COLUMN for a term that the input's vocabulary lacks */
        const double *values; /* NULL while they are to be read from the records */
        real_array storage;
        size_array by_code; /* for each code of a nominal met so far: the model's, plus 2 */
    } * columns;
};

static inline double feature_value(const struct feature_batch *batch, size_t feature, size_t row)
{
    const struct feature_column *column = &batch->columns[feature];

    if (column->values)
        return column->values[row];
    return column->from.column == NO_COLUMN ? 0
                                            : selector_number(column->from, batch->records, row);
}

/* A value for each record. Those of the feature's lags lie before the first. */
const double *feature_values(struct feature_batch *batch, size_t feature);

/* Fails if a feature has no column. */
struct binding *binding_create(const struct model_feature *features, size_t count,
                               const struct schema *schema);

/* Adds the steps that read the features. Later steps find them with binding_batch. */
void binding_add_steps(struct binding *binding, struct flow *flow);
struct feature_batch *binding_batch(struct binding *binding, size_t slot);

/* How often a feature was UNSEEN_VALUE. */
size_t binding_unseen(const struct binding *binding, size_t feature);

/* Warns of such values, ending with `consequence`, and of missing ones that became a category. */
void binding_report(const struct binding *binding, const char *consequence);

/* It may be NULL. */
void binding_free(struct binding *binding);

#endif
