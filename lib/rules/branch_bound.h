/*
 * One thread's part of the exact search: the antecedents of one consequent, depth first. An
 * antecedent grows only by items that come before its own, so each is met once.
 */
#ifndef ADIT_RULES_BRANCH_BOUND_H
#define ADIT_RULES_BRANCH_BOUND_H

#include "lib/rules/candidates.h"
#include "lib/rules/search_state.h"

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

#endif
