/*
 * Every rule above the thresholds, from the frequent itemsets. Where nothing is pruned by
 * redundancy, that beats branch and bound, which counts a set again for each of its consequents.
 */
#ifndef ADIT_RULES_FROM_ITEMSETS_H
#define ADIT_RULES_FROM_ITEMSETS_H

#include "lib/rules/search_state.h"

/*
 * Adds the rules, unsorted. It is false and changes nothing if the goal leaves out more than rare
 * and unconfident rules, or if the rules might not fit in `room` bytes.
 */
bool rules_from_itemsets(struct search_state *state, double room);

#endif
