#include "kernels/significance.h"

#include <float.h>

#include "lib/base/memory.h"

#define ITEM_LEVEL 0.002    /* for each item of an antecedent of two */
#define LOG_MOST_TERMS 21.5 /* F sums under 2^31 terms, of which the first is the greatest */

static void count_tries(struct goal *goal, const struct baskets *baskets, unsigned side)
{
    double *tries = goal->test.log_tries[side];
    double *fewest = goal->test.log_fewest_tries[side];
    uint32_t items = baskets->allowed[side];

    for (uint32_t size = MAX_SIDE; size; size--) {
        uint32_t k = MIN(size, items);
        fewest[size] = tries[size] = k * log(2) + log_choose(baskets->log_factorials, items, k);
        if (size < goal->max_size[side])
            fewest[size] = MIN(tries[size], fewest[size + 1]);
    }
}

void significance_init(struct goal *goal, struct baskets *baskets, double level)
{
    uint32_t items = MAX(baskets->allowed[ANTECEDENT], baskets->allowed[CONSEQUENT]);

    baskets->factorials = (size_t)MAX(baskets->count, items) + 1;
    baskets->log_factorials = log_factorials_create(baskets->factorials - 1);
    goal->test = (struct significance){
        .on = level > 0,
        .log_level = level > 0 && level < 1 ? log(level) : DBL_MAX, /* no p is above 1 */
        .log_item_level = log(ITEM_LEVEL),
        .log_items = log(MAX(baskets->allowed[ANTECEDENT], 1)),
    };
    for (unsigned side = 0; side < SIDES; side++)
        count_tries(goal, baskets, side);
}

bool fisher_passes(const struct baskets *baskets, struct rule_counts n, uint32_t total,
                   double limit)
{
    return fisher_may_pass(baskets, n, total, limit) &&
           (fisher_may_pass(baskets, n, total, limit - LOG_MOST_TERMS) ||
            hypergeometric_log_tail(baskets->log_factorials, n.both, n.antecedent, n.consequent,
                                    total) <= limit);
}

double corrected_p_value(const struct baskets *baskets, struct rule_counts n, double log_tries)
{
    double log_p = log_tries + hypergeometric_log_tail(baskets->log_factorials, n.both,
                                                       n.antecedent, n.consequent, baskets->count);

    return log_p < 0 ? exp(log_p) : 1;
}

/* A rule that never misses has the least F. Past half of the baskets, 1 / C(N, c) rises again. */
uint32_t least_significant_count(const struct goal *goal, const struct baskets *baskets,
                                 uint32_t consequent, uint32_t x, uint32_t y)
{
    double limit = significance_limit_from(&goal->test, x, y);
    uint32_t low = 1;

    if (!goal->test.on)
        return low;
    for (uint32_t end = (consequent ? consequent : baskets->count / 2) + 1; low < end;) {
        uint32_t count = low + (end - low) / 2;
        struct rule_counts best = {count, count, consequent ? consequent : count};
        if (fisher_may_pass(baskets, best, baskets->count, limit))
            end = count;
        else
            low = count + 1;
    }
    return low;
}
