/* Cuts numbers into bins of about equal frequency. Equal numbers always share a bin. */
#ifndef ADIT_ITEMIZE_BINS_H
#define ADIT_ITEMIZE_BINS_H

#include "lib/base/array.h"

struct bin {
    double least;
    double greatest;
};

struct bins {
    ARRAY(struct bin) ascending;
    size_t distinct; /* the numbers that they hold */
};

/* With `most` distinct numbers or fewer, each has its own bin. NaNs are passed over. */
struct bins bins_cut(const double *numbers, size_t count, size_t most);

/* The bin of one of those numbers. */
size_t bins_find(const struct bins *bins, double number);

/* Appends 17..28, or 17 for a bin of one number. */
void bin_put_label(byte_array *out, struct bin bin);

#endif
