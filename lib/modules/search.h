/* The search for modules: seeds, growth, the same on a shuffled matrix, and the choice. */
#ifndef ADIT_MODULES_SEARCH_H
#define ADIT_MODULES_SEARCH_H

#include "kernels/device.h"
#include "lib/features/matrix.h"
#include "lib/modules/module.h"

struct module_options {
    size_t top;
    size_t min_rows;
    size_t min_cols; /* 0 to suit the matrix */
    unsigned model;  /* an enum module_model */
    size_t seeds;
    size_t seed;
    const struct device_request *device;
};

struct module_search {
    module_array modules; /* in the order chosen */
    size_t searched_cols;
    size_t candidates; /* that beat the score */
    double score_to_beat;
};

/* Fails if the matrix cannot hold a module. To find none is no failure, and a warning says so. */
bool modules_find(struct module_search *result, const struct table *matrix,
                  const struct module_options *options);

#endif
