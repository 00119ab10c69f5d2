/* What adit-eval writes. Scores of classes have the side tables `classes` and `confusion`. */
#ifndef ADIT_KINDS_SCORES_SCORES_H
#define ADIT_KINDS_SCORES_SCORES_H

#include "lib/kinds/scores/ranking.h"

enum { CLASS_NAME, CLASS_COUNT, CLASS_PREDICTED, CLASS_PRECISION, CLASS_RECALL, CLASS_F1 };
enum { CONFUSION_TRUTH, CONFUSION_PREDICTED, CONFUSION_COUNT };

/* Each follows its enum, and ends with a zeroed one. */
extern const struct column_spec class_columns[];
extern const struct column_spec confusion_columns[];

/* Whether the records are scores that have both of those tables. */
bool class_scores_recognise(const struct head *head);

/* The normal deviate of a 95% interval. */
#define Z_95 1.959964

struct interval {
    double low, high;
};

/* Wilson's 95% interval for a share. */
struct interval share_interval(double hits, double count);

/* From such side tables: how good the predictions are, and how far to trust that. */
const char *class_scores_finding(string_array *pool, const struct side_data *scores);

/* The same for predicted numbers. `truth` names what they predict. */
const char *number_scores_finding(string_array *pool, double r2, const char *truth);

/* The same from the one record of scores of numbers or of clusters; NULL for any other. */
const char *record_scores_finding(string_array *pool, const struct table *scores);

/* For scores of classes: their finding, the tables, and then the records themselves. */
extern const struct print_style class_scores_style;
text_function class_scores_put_view;

plot_function scores_plot;

/* Draws those two tables. `intro` starts the caption. */
void class_scores_plot(struct svg *svg, const struct side_data *scores, size_t most,
                       const char *intro);

#endif
