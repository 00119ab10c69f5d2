/* From documents to described clusters. */
#ifndef ADIT_CLUSTER_CLUSTER_H
#define ADIT_CLUSTER_CLUSTER_H

#include "formats/record/reader.h"
#include "lib/cluster/dataset.h"
#include "lib/cluster/evolve.h"
#include "lib/cluster/front.h"

/* For options. */
bool k_range_parse(const char *text, void *range);

struct cluster_options {
    struct k_range k; /* zero for a range that suits the input */
    struct pick pick;
    bool no_smooth;
    struct dataset_options dataset;
    struct evolution_options evolution;
    const struct device_request *device;
    struct shard shard;
    unsigned layout;
    bool layout_given;
};

/* Reads all of `input`. Gives its records with their clusters, and their head with its tables. */
struct table *cluster(struct reader *input, const struct cluster_options *options,
                      struct head *head);

#endif
