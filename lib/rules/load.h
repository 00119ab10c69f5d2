/* Takes the baskets from any column of sets, and says which items may stand on which side. */
#ifndef ADIT_RULES_LOAD_H
#define ADIT_RULES_LOAD_H

#include "formats/record/reader.h"
#include "kernels/baskets.h"
#include "kernels/rule.h"

struct load_options {
    const char *column;           /* or NULL for the usual one */
    string_array patterns[SIDES]; /* an item must match one; with none, any item will do */
    string_array excluded;
    size_t min_count;
    double min_support;
    struct shard *shard; /* its run is to stand for the baskets too */
};

/* Gives the table that names the items, which `input` owns, and the count that both limits ask. */
struct table *baskets_load(struct baskets *baskets, struct reader *input,
                           const struct load_options *options, uint32_t *min_count);

#endif
