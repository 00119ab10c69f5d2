/* What the two searches share: the data, the goal, the rules found, and how the search went. */
#ifndef ADIT_RULES_SEARCH_STATE_H
#define ADIT_RULES_SEARCH_STATE_H

#include "lib/base/pipeline.h"
#include "lib/kinds/rules/rules.h"
#include "lib/rules/redundancy.h"
#include "lib/rules/top_rules.h"

struct search_state {
    struct baskets baskets;
    struct goal goal;
    struct top_rules top;
    struct redundancy_checker *checkers;
    double deadline; /* by clock_seconds */

    enum ending ending;
    bool length_limited; /* a longer antecedent would have added rules */
};

static inline bool search_is_late(const struct search_state *state)
{
    return clock_seconds() >= state->deadline;
}

#endif
