/*
 * How many records have each pair of a true and a predicted value.
 * Only pairs that occur are held.
 */
#ifndef ADIT_EVAL_CONTINGENCY_H
#define ADIT_EVAL_CONTINGENCY_H

#include "lib/base/dictionary.h"

struct margin {
    struct dictionary values;
    size_array sizes; /* for each value */
};

struct joint_count {
    uint32_t truth;
    uint32_t predicted;
    size_t count;
};

/* A zeroed one is empty. */
struct contingency {
    size_t records;
    struct margin truth;
    struct margin predicted; /* the empty value stands for no prediction */
    struct dictionary keys;  /* numbers the cells */
    ARRAY(struct joint_count) cells;
};

void contingency_add(struct contingency *table, struct text truth, struct text predicted);

/* The code of the empty prediction, or DICTIONARY_ABSENT. */
size_t contingency_unpredicted(const struct contingency *table);
void contingency_free(struct contingency *table);

#endif
