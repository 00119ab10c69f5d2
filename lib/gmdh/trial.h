/* The third stage: the errors of every kept model in each part, from the rows themselves. */
#ifndef ADIT_GMDH_TRIAL_H
#define ADIT_GMDH_TRIAL_H

#include "lib/gmdh/equations.h"
#include "lib/gmdh/lineage.h"

/*
 * Fills in the lineage's errors in the parts whose bits are set: of the `listed` models, or of all
 * if that is NULL. A model's errors do not depend on which others are measured.
 */
bool trial_run(struct lineage *lineage, unsigned parts, const index_array *listed,
               const struct equations *equations, const struct terms *terms, struct rows *rows);

/*
 * Lists the best `wanted` models: by their validation errors, and then the earliest. Each set of
 * the `terms` candidates is listed once, unless `wanted` is SIZE_MAX.
 */
void trial_rank(const struct lineage *lineage, size_t terms, size_t wanted, index_array *ranking);

#endif
