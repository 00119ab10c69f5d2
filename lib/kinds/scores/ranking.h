/* The records in order of their probability of one class, and the side table `calibration`. */
#ifndef ADIT_KINDS_SCORES_RANKING_H
#define ADIT_KINDS_SCORES_RANKING_H

#include "lib/kinds/kind.h"

/* Records that are neighbours in that order. Those that tie are in one band. */
struct band {
    double count;
    double hits;        /* those that have the class */
    double probability; /* the mean */
};

typedef ARRAY(struct band) band_array;

struct class_ranking {
    struct text name; /* which lives elsewhere */
    double count, hits;
    band_array tenths; /* by falling probability */

    /* The table does not hold these. */
    band_array curve; /* the same, in bands fine enough to draw */
    double auc;       /* NaN if all records have the class, or none */
    double auc_error; /* its standard error */
};

typedef ARRAY(struct class_ranking) class_rankings;

/* The plain mean of the AUCs that are known, or NaN. */
double rankings_auc(const class_rankings *rankings);
void rankings_free(class_rankings *rankings);

struct table *calibration_table(const class_rankings *rankings);

/* Empty if there is no such table, or if its figures are impossible. */
class_rankings calibration_read(const struct side_data *side_data);

/* Of two classes, the rarer. NULL unless just two occur. */
const struct class_ranking *rankings_minority(const class_rankings *rankings);

/* Draws the ROC curves, the gains and the calibration of at most `most` classes. */
void rankings_plot(struct svg *svg, const class_rankings *rankings, size_t most);

#endif
