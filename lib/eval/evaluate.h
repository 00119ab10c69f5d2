/* Scores a column of predictions against a column of true values. */
#ifndef ADIT_EVAL_EVALUATE_H
#define ADIT_EVAL_EVALUATE_H

#include "formats/record/reader.h"

/* What the two columns hold, which decides the measures. */
enum outcome { OUTCOME_CLUSTERS, OUTCOME_CLASSES, OUTCOME_NUMBERS };

/* Follows the enum, and ends in NULL. */
extern const char *const outcome_names[];

struct evaluate_options {
    const char *truth;
    const char *predicted;
    enum outcome outcome;
};

/* Reads all of `input`, and gives a table of one record. Any side tables join `details`. */
struct table *evaluate(struct reader *input, const struct evaluate_options *options,
                       struct side_data *details);

#endif
