/* For recommendations: the best few rules item -> item of every item. */
#ifndef ADIT_RULES_PER_ITEM_H
#define ADIT_RULES_PER_ITEM_H

#include "lib/rules/search_state.h"

/* Fills the state's rules with each item's `most` best, by leverage, which must be positive. */
void per_item_search(struct search_state *state, size_t most);

/* The side table `item_counts`, of the items that may be consequents. `items` names them. */
struct table *item_counts_write(const struct baskets *baskets, const struct table *items);

#endif
