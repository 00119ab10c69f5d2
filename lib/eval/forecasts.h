/* How well probabilities of classes rank the records, and how far they can be believed. */
#ifndef ADIT_EVAL_FORECASTS_H
#define ADIT_EVAL_FORECASTS_H

#include "lib/kinds/scores/ranking.h"

/* Start with a zeroed one and `classes`. */
struct forecasts {
    size_t classes;
    real_array probabilities; /* for each record in turn, one for each class, from 0 to 1 */
    index_array truths;       /* a code of `classes` or more is a class that has no probability */
};

void forecasts_add(struct forecasts *forecasts, const double *probabilities, uint32_t truth);
void forecasts_free(struct forecasts *forecasts);

/* The mean of -ln of the true class's probability, which counts as 1e-6 at least. */
double forecasts_log_loss(const struct forecasts *forecasts);

/* One for each class, without its name. */
class_rankings forecasts_rank(const struct forecasts *forecasts);

/*
 * The area under the ROC curve of each class against the rest, with ties as half: the plain mean
 * over the classes that some records have and others lack. NaN if there is no such class.
 */
double forecasts_auc(const struct forecasts *forecasts);

#endif
