#include "lib/rules/bounds.h"

/* A `consequent` of 0 stands for one that is no more common than the rule. */
static uint32_t first_reaching(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                               uint32_t length, uint32_t end)
{
    uint32_t low = goal->min_count;

    while (low < end) {
        uint32_t count = low + (end - low) / 2;
        struct rule_counts best = {count, count, consequent ? consequent : count};
        if (key_reaches(rule_key(goal, best, length), cutoff))
            end = count;
        else
            low = count + 1;
    }
    return low;
}

uint32_t least_count_for(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                         uint32_t length)
{
    return first_reaching(goal, cutoff, consequent, length, consequent + 1);
}

/* The best lift falls with the count, and so does the best leverage past half of the baskets. */
uint32_t least_count(const struct goal *goal, struct rank_key cutoff)
{
    if (goal->measure == BY_LIFT)
        return goal->min_count;
    return first_reaching(goal, cutoff, 0, SIDES,
                          goal->baskets / (goal->measure == BY_LEVERAGE ? 2 : 1));
}
