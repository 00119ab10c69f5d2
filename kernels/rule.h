/* An association rule, its measures, and what a search asks of it. The CPU and GPU share these. */
#ifndef ADIT_KERNELS_RULE_H
#define ADIT_KERNELS_RULE_H

#include "lib/base/random.h"

enum { ANTECEDENT, CONSEQUENT, SIDES };
enum { MAX_SIDE = 32 };

/* An item's `uses` have a bit for each side that it may stand on. */
enum { MAY_PRECEDE = 1 << ANTECEDENT, MAY_FOLLOW = 1 << CONSEQUENT };

/* Each side's items ascend. While a rule is being built, a side may be empty. */
struct rule {
    uint32_t size[SIDES];
    uint32_t items[SIDES][MAX_SIDE];
};

/* How many baskets hold each. */
struct rule_counts {
    uint32_t both;
    uint32_t antecedent;
    uint32_t consequent;
};

enum measure { BY_SUPPORT, BY_CONFIDENCE, BY_LIFT, BY_LEVERAGE, BY_FITNESS, MEASURES };

/* See significance.h. The tables go by the number of items on a side. */
struct significance {
    bool on;
    double log_level;
    double log_item_level;
    double log_items;                             /* that may be in an antecedent */
    double log_tries[SIDES][MAX_SIDE + 1];        /* ln 2^k C(m, k) */
    double log_fewest_tries[SIDES][MAX_SIDE + 1]; /* the least of those from k to the limit */
};

struct goal {
    unsigned measure;
    double alpha, beta; /* fitness's weights, not negative */
    uint32_t baskets;
    uint32_t min_count; /* at least 1 */
    double min_confidence;
    uint32_t max_size[SIDES];
    bool keep_redundant;
    struct significance test;
};

/* Rules rank by score, then by count, and then the shorter first. */
struct rank_key {
    double score;
    uint32_t count;
    uint32_t length;
};

HOST_AND_DEVICE double rule_confidence(struct rule_counts n)
{
    return (double)n.both / n.antecedent;
}

/*
 * Each ratio is one division of exact integers, so equal ones tie on every device. With the
 * consequent fixed, no measure falls with more hits, or rises with more misses: the searches'
 * bounds rest on that.
 */
HOST_AND_DEVICE double rule_measure(const struct goal *goal, unsigned measure, struct rule_counts n)
{
    int64_t all = goal->baskets;
    int64_t expected = (int64_t)n.antecedent * n.consequent;

    switch (measure) {
    case BY_SUPPORT:
        return (double)n.both / (double)all;
    case BY_CONFIDENCE:
        return rule_confidence(n);
    case BY_LIFT:
        return (double)(n.both * all) / (double)expected;
    case BY_LEVERAGE:
        return (double)(n.both * all - expected) / (double)(all * all);
    default:
        return goal->alpha * rule_confidence(n) + goal->beta * ((double)n.both / (double)all);
    }
}

HOST_AND_DEVICE struct rank_key rule_key(const struct goal *goal, struct rule_counts n,
                                         uint32_t length)
{
    struct rank_key key = {rule_measure(goal, goal->measure, n), n.both, length};

    return key;
}

/* Whether `a` is at least as good as `b`. */
HOST_AND_DEVICE bool key_reaches(struct rank_key a, struct rank_key b)
{
    if (a.score != b.score)
        return a.score > b.score;
    return a.count != b.count ? a.count > b.count : a.length <= b.length;
}

HOST_AND_DEVICE bool rule_is_confident(const struct goal *goal, struct rule_counts n)
{
    return goal->min_confidence == 0 || rule_confidence(n) >= goal->min_confidence;
}

/* Whether the confidence is strictly above `hits / covered`. */
HOST_AND_DEVICE bool rule_improves(struct rule_counts n, uint32_t hits, uint32_t covered)
{
    return (uint64_t)n.both * covered > (uint64_t)hits * n.antecedent;
}

HOST_AND_DEVICE uint32_t rule_length(const struct rule *rule)
{
    return rule->size[ANTECEDENT] + rule->size[CONSEQUENT];
}

/* The side that holds the item, or SIDES. */
HOST_AND_DEVICE unsigned rule_side_of(const struct rule *rule, uint32_t item)
{
    for (unsigned side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < rule->size[side]; i++)
            if (rule->items[side][i] == item)
                return side;
    return SIDES;
}

HOST_AND_DEVICE void rule_add(struct rule *rule, unsigned side, uint32_t item)
{
    uint32_t *items = rule->items[side];
    uint32_t place = rule->size[side]++;

    for (; place && items[place - 1] > item; place--)
        items[place] = items[place - 1];
    items[place] = item;
}

HOST_AND_DEVICE void rule_remove(struct rule *rule, unsigned side, uint32_t item)
{
    uint32_t *items = rule->items[side];
    uint32_t kept = 0;

    for (uint32_t i = 0; i < rule->size[side]; i++)
        if (items[i] != item)
            items[kept++] = items[i];
    rule->size[side] = kept;
}

/* Hashes are sums of these, so that a neighbour's takes one addition. */
HOST_AND_DEVICE uint64_t item_hash(uint32_t item, unsigned side)
{
    return word_mix((uint64_t)item * SIDES + side + 1);
}

HOST_AND_DEVICE uint64_t items_hash(const uint32_t *items, uint32_t count, unsigned side)
{
    uint64_t hash = 0;

    for (uint32_t i = 0; i < count; i++)
        hash += item_hash(items[i], side);
    return hash;
}

HOST_AND_DEVICE uint64_t rule_hash(const struct rule *rule)
{
    return items_hash(rule->items[ANTECEDENT], rule->size[ANTECEDENT], ANTECEDENT) +
           items_hash(rule->items[CONSEQUENT], rule->size[CONSEQUENT], CONSEQUENT);
}

#endif
