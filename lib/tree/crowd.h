/* Cases on their way down a grown tree. */
#ifndef ADIT_TREE_CROWD_H
#define ADIT_TREE_CROWD_H

#include "lib/tree/sapling.h"

struct weighted_row {
    uint32_t row;
    uint32_t class;
    float weight;
};

struct crowd {
    struct weighted_row *at;
    size_t count;
};

/* One thread's scratch. Start with a zeroed one. */
struct crowd_scratch {
    index_array branches;
    ARRAY(struct weighted_row) spare;
};

/* Where each branch's known cases lie in a crowd, and after them the unknown ones. */
struct gate {
    size_t start;
    size_t count;
    double weight;
    float estimate; /* the caller's */
};

/* Sorts the crowd by the bud's test, keeping its order otherwise. Free the gates with free(). */
struct gate *crowd_sort(struct crowd crowd, const struct training_set *set, const struct bud *bud,
                        struct crowd_scratch *scratch);

/* The cases of a branch: a part of the crowd, or a copy if it has a share of unknown ones too. */
struct crowd crowd_part(struct crowd crowd, const struct gate *gates, uint32_t branches,
                        uint32_t branch);
void crowd_part_free(struct crowd part, const struct gate *gates, uint32_t branches);

void crowd_scratch_free(struct crowd_scratch *scratch);

#endif
