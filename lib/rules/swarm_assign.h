/*
 * The data-guided regions. First the bees go through every pair of items. Then three in four visit
 * the best rules not yet explored, and those rules' parents, whose neighbours are their siblings.
 * The others, and all of them when no such rule is left, perturb a good rule or scout.
 */
#ifndef ADIT_RULES_SWARM_ASSIGN_H
#define ADIT_RULES_SWARM_ASSIGN_H

#include "kernels/swarm.h"
#include "lib/base/hash_set.h"
#include "lib/rules/search_state.h"

/* Start with a zeroed one. */
struct assigner {
    uint32_t seeded; /* items whose pairs have been counted */
    ARRAY(struct rule) to_visit;
    struct hash_set visited;
    index_array consequents; /* that scouts may start from */
    bool busy;               /* there were pairs or rules to visit for the latest round */
};

/* Fills in the swarm's assignments for its round. Says whether they are pairs. */
bool swarm_assign(struct assigner *assigner, struct search_state *state, struct swarm *swarm,
                  bool visits_first);
void assigner_free(struct assigner *assigner);

#endif
