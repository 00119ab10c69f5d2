/* Turns each row of a matrix into the set of columns where it is high. */
#ifndef ADIT_BICLUSTER_BINARIZE_H
#define ADIT_BICLUSTER_BINARIZE_H

#include "lib/features/scale.h"

struct threshold {
    enum { THRESHOLD_MEAN, THRESHOLD_QUANTILE, THRESHOLD_ZSCORE, THRESHOLD_VALUE } kind;
    double parameter;
};

struct binarize_options {
    struct threshold threshold;
    struct scale_options scaling;
    bool drop_flat;
    bool paper; /* constant rows are all ones, and counts are values like any other */
};

/* Reads mean, median, quantile:Q, zscore:Z or value:V into a struct threshold. */
bool threshold_parse(const char *text, void *threshold);

/* Whether every cell that is present is 0 or 1. */
bool matrix_is_binary(const struct table *matrix);

/* Adds the column MATRIX_BITS. */
bool binarize(struct table *matrix, const struct binarize_options *options);

#endif
