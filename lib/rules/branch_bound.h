/*
 * One thread's part of the exact search: the antecedents of one consequent, depth first. An
 * antecedent grows only by items that come before its own, so each is met once.
 */
#ifndef ADIT_RULES_BRANCH_BOUND_H
#define ADIT_RULES_BRANCH_BOUND_H

#include "lib/rules/search_state.h"

/* The items that may join an antecedent, ascending, with the counts of the rule that each gives. */
struct candidates {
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
    struct candidates candidates;
    index_array extensions; /* items that may join the consequent */
};

/* What the threads share. */
struct exact_run {
    struct search_state *state;
    struct top_rules *top; /* which they add to in turn */
    double room;           /* for that, in bytes */
    size_t budget;         /* of work */
    _Atomic size_t work;
    _Atomic bool late;
    _Atomic bool overflowed;
    _Atomic bool length_limited;
};

static inline bool exact_run_must_stop(const struct exact_run *run)
{
    return run->late || run->overflowed || run->work > run->budget;
}

struct branch_bound;

struct branch_bound *branch_bound_create(struct exact_run *run);
void branch_bound_free(struct branch_bound *search);

/* Fills in the rest of a root, given its rule. */
void branch_bound_open_root(struct branch_bound *search, struct root *root);

/* Searches the antecedents whose last item is the root's candidate `k`. */
void branch_bound_search(struct branch_bound *search, const struct root *root, size_t k);

/* Adds its rules and its work to those of the run, and reads the cutoff. */
void branch_bound_report(struct branch_bound *search);

void root_free(struct root *root);

#endif
