/* From baskets to their frequent, closed or maximal itemsets. */
#ifndef ADIT_RULES_ITEMSETS_H
#define ADIT_RULES_ITEMSETS_H

#include "lib/rules/lcm.h"
#include "lib/rules/load.h"

struct itemset_options {
    struct load_options load;
    unsigned kind; /* an enum itemset_kind */
    size_t top;    /* SIZE_MAX for all */
    size_t min_size, max_size;
};

/* Fills a zeroed list with the best `top` sets, in order. Fails if they are too many to hold. */
bool itemsets_find(struct itemset_list *list, const struct baskets *baskets,
                   struct itemset_goal goal, size_t top);

/* Reads all of `input`, and gives its itemsets, the greatest count first. */
struct reader *itemsets_mine(struct reader *input, const struct itemset_options *options);

#endif
