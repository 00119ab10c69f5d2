/* Rules that describe different baskets. */
#ifndef ADIT_RULES_OVERLAP_H
#define ADIT_RULES_OVERLAP_H

#include "lib/rules/search_state.h"

/*
 * Goes down the first `seen` rules, and picks at most `most`: each one whose baskets have a Jaccard
 * index of at most `limit` with those of every earlier pick.
 */
void overlap_pick(const struct search_state *state, size_t seen, size_t most, double limit,
                  size_array *picks);

#endif
