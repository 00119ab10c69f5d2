/* The end of a round: the bees' finds are judged, best first, and the good ones are archived. */
#ifndef ADIT_RULES_DANCE_H
#define ADIT_RULES_DANCE_H

#include "kernels/swarm.h"
#include "lib/base/hash_set.h"
#include "lib/rules/quest.h"

/* Start with a zeroed one and `judges`. */
struct dance {
    struct judge *judges;
    struct hash_set judged;
    ARRAY(struct claim) claims;
    ARRAY(struct hearing) hearings;
};

/* Says whether any rule did better than to tie with the bar, and adds the cost to `work`. */
bool dance_judge(struct dance *dance, struct quest *quest, const struct hive *hive, double *work);
void dance_free(struct dance *dance);

#endif
