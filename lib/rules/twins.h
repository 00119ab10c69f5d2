/* Twins are items that lie in just the same baskets, so that their rules repeat each other. */
#ifndef ADIT_RULES_TWINS_H
#define ADIT_RULES_TWINS_H

#include "lib/rules/search_state.h"

struct twin_group {
    index_array items;    /* ascending */
    uint32_t join[SIDES]; /* the rule between its first two, unless that is one item twice */
};

typedef ARRAY(struct twin_group) twin_groups;

/* Finds the groups, and on each side leaves only the first twin that may stand there. */
void twins_set_aside(twin_groups *groups, struct baskets *baskets);

/* After a search, offers the one rule within each group. */
void twins_join(const twin_groups *groups, struct search_state *state);

/* Names the groups that the rules draw on. `items` has the names. */
void twins_warn(const twin_groups *groups, const struct search_state *state,
                const struct table *items);
void twins_free(twin_groups *groups);

#endif
