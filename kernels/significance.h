/*
 * Fisher's test of a rule, corrected for all the rules of its shape that a search may try. With k
 * of m items before the arrow and l of n after it, p = min(1, 2^(k+l) C(m,k) C(n,l) F).
 */
#ifndef ADIT_KERNELS_SIGNIFICANCE_H
#define ADIT_KERNELS_SIGNIFICANCE_H

#include "kernels/baskets.h"
#include "kernels/rule.h"
#include "lib/base/hypergeometric.h"

/* Sets the goal's `test`, and gives the baskets their log factorials. A `level` of 0 is no test. */
void significance_init(struct goal *goal, struct baskets *baskets, double level);

/* ln of the greatest F that passes, for a rule with `x` and `y` items on its sides. */
HOST_AND_DEVICE double significance_limit(const struct significance *test, uint32_t x, uint32_t y)
{
    return test->log_level - test->log_tries[ANTECEDENT][x] - test->log_tries[CONSEQUENT][y];
}

/* The same for any rule with those items or more. */
HOST_AND_DEVICE double significance_limit_from(const struct significance *test, uint32_t x,
                                               uint32_t y)
{
    return test->log_level - test->log_fewest_tries[ANTECEDENT][x] -
           test->log_fewest_tries[CONSEQUENT][y];
}

/* The same for an item among `x`, tested within the baskets that hold the other ones. */
HOST_AND_DEVICE double significance_item_limit(const struct significance *test, uint32_t x)
{
    return test->log_item_level - (x - 2) * test->log_items;
}

/*
 * Whether ln F may be as low as `limit`, among `total` baskets, by the first term of its sum. That
 * only adds numbers from a table, so every device decides alike. If it is false, F is too high also
 * with fewer hits or more misses.
 */
HOST_AND_DEVICE bool fisher_may_pass(const struct baskets *baskets, struct rule_counts n,
                                     uint32_t total, double limit)
{
    const double *table = baskets->log_factorials;
    double first = log_choose(table, n.consequent, n.both) +
                   log_choose(table, total - n.consequent, n.antecedent - n.both) -
                   log_choose(table, total, n.antecedent);

    return first <= limit && (limit >= 0 || rule_improves(n, n.consequent, total));
}

bool fisher_passes(const struct baskets *baskets, struct rule_counts n, uint32_t total,
                   double limit);

/* min(1, F e^log_tries), among all of the baskets. */
double corrected_p_value(const struct baskets *baskets, struct rule_counts n, double log_tries);

/*
 * The fewest baskets in which a rule can pass with `x` and `y` items or more, if its consequent is
 * in `consequent` of them, or in any number for 0. It exceeds the most there can be if none can.
 */
uint32_t least_significant_count(const struct goal *goal, const struct baskets *baskets,
                                 uint32_t consequent, uint32_t x, uint32_t y);

#endif
