/* The records of the kind "biclusters", whoever makes them. */
#ifndef ADIT_KINDS_BICLUSTERS_BICLUSTERS_H
#define ADIT_KINDS_BICLUSTERS_BICLUSTERS_H

#include "lib/kinds/kind.h"

enum { BICLUSTER_ID, BICLUSTER_N_ROWS, BICLUSTER_N_COLS, BICLUSTER_ROWS, BICLUSTER_COLS };

/* Those columns, over the rows of `matrix` and the labels `columns`. */
void bicluster_schema_init(struct schema *schema, struct table *matrix, struct table *columns);

/* A head for such records, in order of id. */
void bicluster_head_init(struct head *head, const struct head *from, struct table *matrix,
                         struct table *columns);

/* Adds to each column. The members, or the seeds, must be in `rows` and `cols` already. */
static inline void bicluster_add(struct batch *batch, size_t id, size_t n_rows, size_t n_cols)
{
    column_add_integer(batch_column(batch, BICLUSTER_ID), (int64_t)id);
    column_add_integer(batch_column(batch, BICLUSTER_N_ROWS), (int64_t)n_rows);
    column_add_integer(batch_column(batch, BICLUSTER_N_COLS), (int64_t)n_cols);
    column_end_list(batch_column(batch, BICLUSTER_ROWS), n_rows);
    column_end_list(batch_column(batch, BICLUSTER_COLS), n_cols);
}

/* Where any records keep their two sets; by name, since filters may move them. */
struct bicluster_sets {
    size_t rows;
    size_t cols;
};

/* Fails, saying that `user` needs them, if there are no such columns. */
bool bicluster_sets_find(struct bicluster_sets *sets, const struct schema *schema,
                         const char *user);

extern const struct print_style gmt_style, gmsr_style;

#endif
