/* The end of a round: the bees' candidates are checked, best first, and the good ones are kept. */
#ifndef ADIT_RULES_SWARM_COLLECT_H
#define ADIT_RULES_SWARM_COLLECT_H

#include "kernels/swarm.h"
#include "lib/base/hash_set.h"
#include "lib/rules/search_state.h"

/* Start with `goal` and `checkers`. */
struct collector {
    const struct goal *goal;
    struct redundancy_checker *checkers;
    struct hash_set checked;
    ARRAY(struct ranked) ranked;
    ARRAY(struct check) checks;
};

/* Says whether any rule did better than to tie with the cutoff, and adds the cost to `work`. */
bool swarm_collect(struct collector *collector, struct search_state *state,
                   const struct swarm *swarm, double *work);
void collector_free(struct collector *collector);

#endif
