/* The best few of many candidate models. Each thread keeps a list, and the lists are merged. */
#ifndef ADIT_GMDH_TOP_MODELS_H
#define ADIT_GMDH_TOP_MODELS_H

#include "lib/gmdh/candidates.h"

/* The hash of a set of terms is the exclusive or of these. */
uint64_t term_hash(uint32_t term);

/*
 * Cuts a list to its best `wanted`. If the parents' hashes are given, it keeps only the best of
 * those with the same terms. Gives the error that no later candidate may exceed.
 */
double top_models_trim(candidate_array *list, size_t wanted, const uint64_t *hashes, bool sorted);

/* The same for several lists together, each of which is sorted. It uses them up. */
void top_models_merge(candidate_array *best, candidate_array *const *lists, size_t count,
                      size_t wanted, const uint64_t *hashes);

#endif
