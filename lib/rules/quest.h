/* What the two searches share: the data, the goal, the rules found, and how the search went. */
#ifndef ADIT_RULES_QUEST_H
#define ADIT_RULES_QUEST_H

#include "lib/base/pipeline.h"
#include "lib/rules/archive.h"
#include "lib/rules/redundancy.h"

enum ending { ENDING_PROVED, ENDING_CONVERGED, ENDING_ITERATIONS, ENDING_WORK, ENDING_TIME };

struct quest {
    struct baskets baskets;
    struct goal goal;
    struct archive archive;
    struct judge *judges;
    double deadline; /* by clock_seconds */

    enum ending ending;
    bool length_limited; /* a longer antecedent would have added rules */
};

static inline bool quest_is_late(const struct quest *quest)
{
    return clock_seconds() >= quest->deadline;
}

#endif
