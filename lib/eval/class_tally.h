/* All that is counted of predicted classes, for adit-eval and for adit-plot. */
#ifndef ADIT_EVAL_CLASS_TALLY_H
#define ADIT_EVAL_CLASS_TALLY_H

#include "lib/eval/contingency.h"
#include "lib/eval/forecasts.h"

struct class_tally {
    struct selector truth, predicted;
    struct contingency pairs;

    /* For records that have adit-predict's column `probabilities`. */
    size_t probabilities;      /* that column, or NO_COLUMN */
    struct dictionary classes; /* its labels */
    struct forecasts forecasts;
    index_array truth_codes;    /* for each record of a batch */
    index_array class_of_truth; /* for each of those codes */
};

/* The probabilities count only if the predictions are those that came with them. */
void class_tally_init(struct class_tally *tally, const struct schema *schema, struct selector truth,
                      struct selector predicted);

/* A flow_function, for an ordered step. */
bool class_tally_add(void *tally, struct batch *batch, size_t slot);

/* Puts the side table `calibration`, and gives a ranking for each class. There may be none. */
class_rankings class_tally_rank(const struct class_tally *tally, struct side_data *side_data);
void class_tally_free(struct class_tally *tally);

#endif
