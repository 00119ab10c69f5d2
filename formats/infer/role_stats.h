/* What the first rows show of each column's role: whether values repeat, and whether they count. */
#ifndef ADIT_INFER_ROLE_STATS_H
#define ADIT_INFER_ROLE_STATS_H

#include "formats/infer/cell_grid.h"
#include "lib/base/hash_set.h"

struct role_stats {
    size_t rows;
    size_t values; /* cells that are not empty */
    double first;
    double last;
    double greatest;
    struct hash_set seen;
    bool may_be_key; /* by its place or heading, so its numbers too are searched for repeats */
    bool has_words;
    bool repeats;
    bool rises, falls;    /* from one value to the next */
    bool unnatural;       /* not every value is one of 0, 1, 2 and so on */
    bool uneven;          /* not every value is a whole number, one further on than the last */
    _Atomic bool settled; /* it takes no more cells */
};

typedef ARRAY(struct role_stats) role_stats_array;

/* Columns past a limit get no stats. */
void role_stats_add_column(role_stats_array *columns, struct text heading);

/* Takes a column's cells in order. */
void role_stats_add(role_stats_array *columns, size_t column, struct text cell);
void role_stats_free(role_stats_array *columns);

/* The cells that a block of rows has for the stats. Any thread may gather them. Start from zero. */
struct role_sample {
    const role_stats_array *stats;
    size_t rows;
    index_array columns; /* that are still wanted */
    ARRAY(struct sampled_cell {
        struct text text;
        size_t column;
    }) cells;
};

void role_sample_start(struct role_sample *sample, const role_stats_array *stats);

/* The cells' text must last until the sample is joined. */
void role_sample_add(struct role_sample *sample, const struct cell_grid *grid);

/* Takes the blocks in order. */
void role_stats_join(role_stats_array *stats, const struct role_sample *sample);
void role_sample_free(struct role_sample *sample);

#endif
