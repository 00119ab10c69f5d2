/* X -> Y is redundant unless it is more confident than Z -> Y for every proper subset Z of X. */
#ifndef ADIT_RULES_REDUNDANCY_H
#define ADIT_RULES_REDUNDANCY_H

#include "kernels/rule.h"
#include "kernels/tally.h"
#include "lib/base/memory.h"

/* One thread's means of telling. It remembers counts, which changes nothing but its speed. */
struct judge {
    _Alignas(CACHE_LINE) const struct baskets *baskets;
    struct selection selection;
    struct remembered *memory;
};

/* One for each thread. */
struct judge *judges_create(const struct baskets *baskets);
void judges_free(struct judge *judges);

bool rule_is_redundant(struct judge *judge, const struct rule *rule, struct rule_counts counts);

/* Most of the shorter rules' counts are remembered, but not those of the longest. */
static inline size_t cost_of_judging(const struct baskets *baskets, const struct rule *rule,
                                     struct rule_counts counts)
{
    size_t size = rule->size[ANTECEDENT];

    return size * (size - 1) * 2 * cost_of_bitset(stripes_of(baskets, counts.antecedent));
}

#endif
