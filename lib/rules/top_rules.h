/*
 * The best distinct rules so far. New ones wait, unsorted, until the list is sorted and cut. The
 * order is total, so what is left at the end does not depend on the order in which rules came.
 */
#ifndef ADIT_RULES_TOP_RULES_H
#define ADIT_RULES_TOP_RULES_H

#include "kernels/rule.h"
#include "lib/base/array.h"

struct rule_entry {
    double score;
    struct rule_counts counts;
    uint8_t size[SIDES];
    bool explored; /* by the swarm */
    size_t start;  /* of its antecedent in `items`; the consequent follows */
};

static inline uint32_t rule_entry_length(const struct rule_entry *entry)
{
    return (uint32_t)entry->size[ANTECEDENT] + entry->size[CONSEQUENT];
}

/* Of rules with so many items in all. Sorting them, and growing their arrays, take as much again.
 */
static inline double rules_bytes(size_t rules, size_t items)
{
    return 2.0 * (double)(rules * sizeof(struct rule_entry) + items * sizeof(uint32_t));
}

struct top_rules {
    const struct goal *goal;
    size_t keep; /* SIZE_MAX for all, and then no rule may be added twice */
    bool one_per_itemset;
    ARRAY(struct rule_entry) entries;
    size_t sorted; /* the first entries, which are in order */
    index_array items;

    /* The last rule's, once there are `keep`. Until then all reach it, and its count is 0. */
    struct rank_key cutoff;
};

void top_rules_init(struct top_rules *top, const struct goal *goal, size_t keep,
                    bool one_per_itemset);
void top_rules_add(struct top_rules *top, const struct rule *rule, struct rule_counts counts);

/* Moves in the rules of another list, which has never been sorted. */
void top_rules_take(struct top_rules *top, struct top_rules *from);

/* Whether so many rules wait that raising the cutoff is worth a sort. */
bool top_rules_should_sort(const struct top_rules *top);
void top_rules_sort(struct top_rules *top);

/* Makes room for more rules, which another search is to find. */
void top_rules_widen(struct top_rules *top, size_t keep);

/* Keeps only these of the sorted entries, which ascend. */
void top_rules_keep(struct top_rules *top, const size_t *entries, size_t count);

void top_rules_get(const struct top_rules *top, size_t entry, struct rule *rule);
void top_rules_free(struct top_rules *top);

/*
 * How many baskets a rule needs before it can reach the cutoff, if it never misses: any rule, or
 * one of `length` or more whose consequent is in so many baskets. The latter exceeds that number if
 * none can reach it.
 */
uint32_t least_count(const struct goal *goal, struct rank_key cutoff);
uint32_t least_count_for(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                         uint32_t length);

#endif
