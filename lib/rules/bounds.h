/* How many baskets a rule needs before it can reach the cutoff. At best, it never misses. */
#ifndef ADIT_RULES_BOUNDS_H
#define ADIT_RULES_BOUNDS_H

#include "kernels/rule.h"

/* For rules of `length` or more whose consequent is in so many baskets. It exceeds that number if
 * none can reach the cutoff. */
uint32_t least_count_for(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                         uint32_t length);

/* For any rule. */
uint32_t least_count(const struct goal *goal, struct rank_key cutoff);

#endif
