/* From baskets to the best association rules. */
#ifndef ADIT_RULES_MINE_H
#define ADIT_RULES_MINE_H

#include "lib/rules/load.h"
#include "lib/rules/swarm_run.h"

struct rule_options {
    struct load_options load;
    struct swarm_options swarm;
    size_t top;      /* SIZE_MAX for all, which takes the exact search */
    size_t per_item; /* if not 0, so many pairs for each item in place of a search */
    unsigned by;
    double alpha, beta;
    double min_confidence;
    double significance; /* 0 for no test; NaN for the usual one, if there are enough baskets */
    double max_overlap;
    size_t max_size[SIDES];
    bool keep_redundant;
    bool one_per_itemset;
    bool exact;
    double seconds; /* NaN for no limit */
};

/* Reads all of `input`, and gives its rules, best first, with a side table `summary`. */
struct reader *rules_mine(struct reader *input, const struct rule_options *options);

#endif
