/*
 * For any format that declares no types: its reader hands over every cell, and then learns here
 * what each column is. A second pass converts the cells (cell_convert.h).
 */
#ifndef ADIT_INFER_SCHEMA_INFER_H
#define ADIT_INFER_SCHEMA_INFER_H

#include "formats/infer/role_stats.h"
#include "formats/infer/type_infer.h"

struct table_stats {
    const struct cell_options *options;
    bool quick; /* no number stands for a missing value, so plain_number_parse may come first */
    ARRAY(struct column_stats) columns;
    const char *wanted; /* flags of the columns that a grid adds to, or NULL for all */
    size_t rows;
    char separator;         /* of the cells in the text, or 0 */
    bool skippable;         /* the format takes --skip */
    role_stats_array roles; /* to which the reader adds the columns, and their cells in order */
};

void table_stats_init(struct table_stats *stats, const struct cell_options *options, size_t width);

/* Counts a cell. PLAIN_NUMBER_SLACK bytes must be readable after its text. */
ALWAYS_INLINE void table_stats_add(struct table_stats *stats, size_t column, struct cell cell,
                                   struct place place)
{
    if (!stats->quick || cell.type > CELL_NUMBER ||
        !column_stats_add_quickly(&stats->columns.at[column], cell.text))
        column_stats_add(&stats->columns.at[column], cell, stats->options, place);
}

/* Counts all the rows and cells of a grid, which has the same columns. */
void table_stats_add_grid(struct table_stats *stats, const struct cell_grid *grid);

/* Adds the rows and cells of a later part, which any thread may have counted. */
void table_stats_join(struct table_stats *stats, const struct table_stats *part);

/* Takes off the first columns, up to `most`, that have no values, and says how many. */
size_t table_stats_drop_empty(struct table_stats *stats, size_t most);
void table_stats_free(struct table_stats *stats);

/*
 * Settles the types and roles of a schema whose columns the reader has named. A column that it has
 * given a role is text, and one that it has made a set stays so. Gives how each column is to be
 * converted, for the caller to free; or NULL.
 */
struct inferred_type *schema_infer(struct schema *schema, const struct table_stats *stats);

/* Applies what the user has said of columns' types. schema_infer does this too. */
bool schema_apply_options(struct schema *schema, const struct cell_options *options);

#endif
