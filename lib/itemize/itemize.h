/* Makes baskets of tables and graphs. */
#ifndef ADIT_ITEMIZE_ITEMIZE_H
#define ADIT_ITEMIZE_ITEMIZE_H

#include "formats/read/input.h"
#include "formats/record/baskets.h"
#include "lib/itemize/basket_key.h"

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

    string_array baskets; /* with `item`, the columns of a long table */
    const char *item;
    unsigned unnamed; /* an enum unnamed */
    char split;       /* `item` holds lists with this separator, and `baskets` may be empty */
    bool no_split;    /* no cell is a list, whatever it looks like */

    bool wide;
    size_t bins;
    bool bins_given; /* so the numbers are not taken for quantities */
    const char *name;
    string_array ignored;
    bool values, presence; /* how to read the cells, in place of a guess */
    const char *like;      /* a stream whose items show that, and the bins */

    const char *names; /* a column or a file */

    const char *hierarchy;
    const char *level;

    const char *edges;
    bool directed;
    struct thresholds neighbours;
};

/* Reads all of `input` and gives a new reader, or gives `input` itself if it needs no change. */
struct reader *itemize(struct reader *input, const struct itemize_options *options);

/* The steps of `itemize`. Each `_gather` fills an empty buffer. */

struct naming;

/* The baskets are in order of appearance. The column `names` goes to `naming`, if there is one. */
bool long_table_gather(struct basket_buffer *buffer, struct naming *naming, struct reader *input,
                       const struct itemize_options *options);

/* The items are COLUMN=VALUE, or COLUMN for mere presence. Sets and sparse vectors give labels. */
bool wide_table_gather(struct basket_buffer *buffer, struct reader *input,
                       const struct itemize_options *options);

/* The items are the members of one set column. */
bool sets_gather(struct basket_buffer *buffer, struct reader *input, size_t column);

/* Fails if a column's distinct cells look like lists. `alone`: most are all that a basket has. */
bool lists_check(const char *column, const struct dictionary *cells, bool alone);

/*
 * Lists each basket's distinct neighbours: under `directed`, the nodes that its edges lead to.
 * Nodes that only the edges know join the buffer as empty baskets.
 */
bool edges_read(const char *path, bool directed, struct basket_buffer *buffer,
                struct column *neighbours);

/* The star pattern of each node. It takes over the buffer, which holds the nodes' attributes. */
struct reader *stars_open(struct basket_buffer *buffer, const struct head *from,
                          const struct itemize_options *options);

#endif
