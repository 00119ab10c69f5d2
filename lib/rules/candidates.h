/* The items that the exact search may add to a rule, and the consequents that it starts from. */
#ifndef ADIT_RULES_CANDIDATES_H
#define ADIT_RULES_CANDIDATES_H

#include "lib/rules/search_state.h"

/* The items that may join an antecedent, ascending, with the counts of the rule that each gives. */
struct rule_candidates {
    index_array items;
    index_array hits;    /* baskets with the whole rule */
    index_array covered; /* with its antecedent */
    index_array fewest;  /* the fewest misses that any earlier candidate leaves */
};

/* A consequent, with the candidates of its empty antecedent. */
struct root {
    struct rule rule;
    struct selection selection;   /* its baskets */
    uint32_t least[MAX_SIDE + 1]; /* the count that a rule needs, by its antecedent's size... */
    struct rank_key cutoff;       /* ...to pass the test and to reach this */
    struct rule_candidates candidates;
    index_array extensions; /* items that may join the consequent */
};

/* Keeps those that are of use to an antecedent with so many misses, and fills in `fewest`. */
void rule_candidates_keep_useful(struct rule_candidates *candidates, const struct goal *goal,
                                 uint32_t misses);
void rule_candidates_free(struct rule_candidates *candidates);

/*
 * Fills in the rest of a root, given its rule and its cutoff, and gives the work that it took.
 * `scratch` has room for a count of each item.
 */
size_t root_open(struct root *root, const struct goal *goal, const struct baskets *baskets,
                 struct tally *tally, uint32_t *scratch);
void root_free(struct root *root);

#endif
