/* What a model asks of a case on its way to a leaf or a rule, in words and in SQL. */
#ifndef ADIT_KINDS_CLASSES_CONDITIONS_H
#define ADIT_KINDS_CLASSES_CONDITIONS_H

#include "lib/features/binding.h"

/* On one feature. A number that must be missing is above infinity, and lets gaps pass. */
struct condition {
    const struct model_feature *feature;
    double above; /* of a number; NaN if it has no such bound */
    double up_to;
    const uint32_t *values; /* of a category: the codes that pass, ascending */
    size_t value_count;
    bool gaps; /* missing and unseen values pass */
};

/* Such as `2 < x <= 5`, `(x > 5 or missing)`, `plan in {a,b}` or `plan != c`. */
void condition_put(byte_array *out, const struct condition *condition);

/* An operand of AND and OR, which is true if the case passes, and otherwise false or NULL. */
void condition_put_sql(byte_array *out, const struct condition *condition);

/*
 * Conditions that all hold, merged into one for each feature, in the order of first mention.
 * Start with a zeroed one and `features`.
 */
struct conjunction {
    const struct model_feature *features; /* the array that the conditions point into */
    index_array places;                   /* for each of them: where its condition last was */
    ARRAY(struct condition) conditions;
    ARRAY(index_array) values; /* which those conditions point into; kept for reuse */
};

void conjunction_add(struct conjunction *conjunction, struct condition condition);

/* Joins the conditions by `and`. If there are none, it appends `always`. */
void conjunction_put(byte_array *out, const struct conjunction *conjunction, const char *always);

static inline void conjunction_clear(struct conjunction *conjunction)
{
    conjunction->conditions.count = 0;
}

void conjunction_free(struct conjunction *conjunction);

#endif
