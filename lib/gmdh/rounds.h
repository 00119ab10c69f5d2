/* The rounds of the default search, for one link: offer terms, select, and drop the fragile. */
#ifndef ADIT_GMDH_ROUNDS_H
#define ADIT_GMDH_ROUNDS_H

#include "lib/gmdh/bins.h"

/*
 * What a term adds to the criterion J = n ln RSS + costs: the log of the rows, as in the BIC, and
 * more for each choice that was made in finding it.
 */
double term_cost(const struct terms *terms, size_t term, size_t rows);

/*
 * Fills an empty solution with the best round's, fitted to the sample as it is weighted. Its terms
 * are added to the others, and any forced ones come first.
 */
void rounds_run(struct solution *best, struct terms *terms, const index_array *line,
                struct sample *sample, const struct bins *bins);

#endif
