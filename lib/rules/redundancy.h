/*
 * Holds a rule against the shorter ones within it. X -> Y is redundant unless it is more confident
 * than Z -> Y for every proper subset Z of X. It is sound if it is significant, and so is what each
 * item of X adds to the others.
 */
#ifndef ADIT_RULES_REDUNDANCY_H
#define ADIT_RULES_REDUNDANCY_H

#include "kernels/rule.h"
#include "kernels/selection.h"
#include "lib/base/memory.h"

/* Each thread has its own. It caches counts, which changes nothing but its speed. */
struct redundancy_checker {
    _Alignas(CACHE_LINE) const struct baskets *baskets;
    struct selection selection;
    struct cached_counts *cache;
};

/* One for each thread. */
struct redundancy_checker *redundancy_checkers_create(const struct baskets *baskets);
void redundancy_checkers_free(struct redundancy_checker *checkers);

/* Whether the rule is neither redundant nor unsound, as far as the goal asks. */
bool rule_qualifies(struct redundancy_checker *checker, const struct goal *goal,
                    const struct rule *rule, struct rule_counts counts);

static inline bool goal_needs_checks(const struct goal *goal)
{
    return !goal->keep_redundant || goal->test.on;
}

/* Most of the shorter rules' counts are cached, but not those of the longest. */
static inline size_t cost_of_redundancy_check(const struct baskets *baskets,
                                              const struct rule *rule, struct rule_counts counts)
{
    size_t size = rule->size[ANTECEDENT];

    return size * (size - 1) * 2 * cost_of_bitset(stripes_of(baskets, counts.antecedent));
}

#endif
