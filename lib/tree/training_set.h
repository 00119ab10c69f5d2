/* The rows that have a class, column by column. */
#ifndef ADIT_TREE_TRAINING_SET_H
#define ADIT_TREE_TRAINING_SET_H

#include "lib/tree/feature.h"

#define MAX_ROWS ((size_t)INT32_MAX)

enum { MAX_CLASSES = UINT16_MAX };

struct training_columns {
    const char *target; /* or NULL for the last data column */
    string_array ignored;
};

struct training_set {
    size_t rows;
    ARRAY(struct coded_feature) features;
    struct coded_feature target;
    bool complete; /* no value is unknown */
};

/* Fills a zeroed set, which needs `input` to stay open, and must be freed even if this fails. */
bool training_set_read(struct training_set *set, struct reader *input,
                       const struct training_columns *columns);
void training_set_free(struct training_set *set);

#endif
