/* How well predicted classes match the true ones, which they must do by name. */
#ifndef ADIT_EVAL_CONFUSION_H
#define ADIT_EVAL_CONFUSION_H

#include "formats/record/head.h"
#include "lib/eval/contingency.h"

/* The means give equal weight to each class that is true or predicted of some record. */
struct class_scores {
    size_t correct;
    double precision;
    double recall;
    double f1;
};

/* Also adds the side tables `classes` and `confusion`. A ratio with nothing to divide is 0. */
struct class_scores confusion_score(const struct contingency *table, struct side_data *side_data);

#endif
