/* Makes baskets of tables and graphs. */
#ifndef ADIT_ITEMIZE_ITEMIZE_H
#define ADIT_ITEMIZE_ITEMIZE_H

#include "formats/read/input.h"
#include "formats/record/baskets.h"

enum { MAX_THRESHOLDS = 16 };

/* The values of K in nbr>=K, ascending. */
struct thresholds {
    uint32_t at[MAX_THRESHOLDS];
    size_t count;
};

/* For an option's `parse`. */
bool thresholds_parse(const char *list, void *thresholds);

struct itemize_options {
    const struct read_options *reading;

    const char *basket; /* with `item`, the columns of a long table */
    const char *item;
    char split; /* `item` holds lists with this separator, and `basket` may be NULL */

    bool wide;
    size_t bins;
    const char *name;
    string_array ignored;

    const char *names; /* a column or a file */

    const char *edges;
    bool directed;
    struct thresholds neighbours;
};

/* Reads all of `input` and gives a new reader, or gives `input` itself if it needs no change. */
struct reader *itemize(struct reader *input, const struct itemize_options *options);

#endif
