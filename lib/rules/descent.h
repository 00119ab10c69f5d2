/*
 * One thread's part of the exact search: the antecedents of one consequent, depth first. An
 * antecedent grows only by items that come before its own, so each is met once.
 */
#ifndef ADIT_RULES_DESCENT_H
#define ADIT_RULES_DESCENT_H

#include "lib/rules/quest.h"

/* The items that may join an antecedent, ascending, with the counts of the rule that each gives. */
struct candidates {
    index_array items;
    index_array hits;
    index_array tries;
};

/* A consequent, with the candidates of its empty antecedent. */
struct root {
    struct rule rule;
    uint32_t count;
    struct candidates candidates;
    index_array extensions; /* items that may join the consequent */
};

/* What the threads share. */
struct expedition {
    struct quest *quest;
    struct archive *archive; /* theirs in turn */
    double room;             /* for that, in bytes */
    size_t budget;           /* of work */
    _Atomic size_t work;
    _Atomic bool late;
    _Atomic bool overflowed;
    _Atomic bool length_limited;
};

static inline bool expedition_must_stop(const struct expedition *expedition)
{
    return expedition->late || expedition->overflowed || expedition->work > expedition->budget;
}

struct descent;

struct descent *descent_create(struct expedition *expedition);
void descent_free(struct descent *descent);

/* Fills in the rest of a root, given its rule. */
void descent_open_root(struct descent *descent, struct root *root);

/* Searches the antecedents whose last item is the root's candidate `k`. */
void descent_search(struct descent *descent, const struct root *root, size_t k);

/* Hands over the rules that it has found and the work that it has done, and learns the bar. */
void descent_report(struct descent *descent);

void root_free(struct root *root);

#endif
