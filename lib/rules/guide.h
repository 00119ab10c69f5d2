/*
 * The data-guided regions. First the bees go through every pair of items. Then three in four visit
 * the best rules not yet explored, and those rules' parents, whose neighbours are their siblings.
 * The others, and all of them when no such lead is left, perturb a good rule or scout.
 */
#ifndef ADIT_RULES_GUIDE_H
#define ADIT_RULES_GUIDE_H

#include "kernels/swarm.h"
#include "lib/base/hash_set.h"
#include "lib/rules/quest.h"

/* Start with a zeroed one. */
struct guide {
    uint32_t seeded; /* items whose pairs have been counted */
    ARRAY(struct rule) leads;
    struct hash_set visited;
    index_array consequents; /* that scouts may start from */
    bool busy;               /* there were pairs or leads left for the latest round */
};

/* Fills the hive's errands for its flight. Says whether they are pairs. */
bool guide_give_errands(struct guide *guide, struct quest *quest, struct hive *hive,
                        bool leads_first);
void guide_free(struct guide *guide);

#endif
