/* The second stage. Each iteration offers every term to every kept model, and keeps the best. */
#ifndef ADIT_GMDH_SEARCH_H
#define ADIT_GMDH_SEARCH_H

#include "lib/gmdh/equations.h"
#include "lib/gmdh/lineage.h"

/* A sum of squared errors under this share of the target's is lost in the matrices' rounding. */
#define ERROR_FLOOR 1e-13

/* The memory for so many terms. */
double search_bytes(double terms, size_t forced, const struct fit_settings *settings);

/* Fills an empty lineage. Its first model has the forced terms alone. */
void search_run(struct lineage *lineage, struct equations *equations, size_t forced,
                const struct fit_settings *settings);

#endif
