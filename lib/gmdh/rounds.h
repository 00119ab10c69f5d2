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
 * Starts from the forced terms. Each call fits the sample as it is then weighted, to the target as
 * it is then linked, and both must be the same for all calls. New terms are added to the others.
 */
struct rounds *rounds_start(struct terms *terms, const index_array *line, struct sample *sample,
                            const struct bins *bins);

/*
 * Goes on until the end, or if `opening`, for the first few rounds. Replaces `best`
 * by a copy of the best round's, in which any forced terms come first.
 */
void rounds_run(struct rounds *rounds, bool opening, struct solution *best);
void rounds_free(struct rounds *rounds);

/* Whether one round that starts from the line's terms gains anything. */
bool rounds_can_better(struct terms *terms, const index_array *line, struct sample *sample,
                       const struct bins *bins);

#endif
