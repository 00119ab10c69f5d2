/* Finds the terms that tell nothing new in the training rows. */
#ifndef ADIT_GMDH_SCREEN_H
#define ADIT_GMDH_SCREEN_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/equations.h"

/*
 * Excludes each term that repeats an earlier one. If `report`, warns of the columns among those,
 * and of those that are dwarfed. Where all terms are wanted, warns of every one that is not usable.
 * Fails if a forced term adds nothing to the others.
 */
bool screen_terms(struct equations *equations, const struct terms *terms, bool report);

/* Warns of the columns that are combinations of others. They stay: one may stand for several. */
void screen_collinear(const struct equations *equations, const struct terms *terms);

/* Warns of the spanned ones among the terms that were factored: "BEFORE 2 NOUNs ...". */
void screen_warn_spanned(const struct cholesky *factor, const uint32_t *factored,
                         const struct terms *terms, const char *before, const char *noun);

/* Factors the training matrix of the forced terms. */
void screen_factor_forced(struct cholesky *factor, const struct equations *equations,
                          size_t forced);

#endif
