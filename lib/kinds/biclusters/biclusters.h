/* The records of the kind "biclusters", whoever makes them, and the "histogram" of their shapes. */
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

/* Rows times columns. `sets` is a struct bicluster_sets. */
double bicluster_area(const void *sets, const struct batch *batch, size_t row);

/*
 * Reads biclusters as other programs write them: gMSR's `1,2,3;4,5`, or BiBit's `3;2;a,b,c;x, y, `.
 * A bicluster's id is its line number, which runs on from one file to the next.
 */
struct reader *bicluster_text_open(char *const *paths, size_t count, struct table *matrix,
                                   struct table *columns);

/* How many biclusters there are of each shape. A zeroed one is empty. */
struct histogram {
    ARRAY(size_array) counts; /* by width, and then by height */
};

extern const struct column_spec histogram_columns[];

void histogram_count(struct histogram *histogram, size_t height, size_t width, size_t count);

/* A flow_function for an ordered step, over records with the columns above. */
bool histogram_add(void *histogram, struct batch *batch, size_t slot);

/* Frees the histogram, and gives its records: n_rows, n_cols, count and at_least. */
struct table *histogram_finish(struct histogram *histogram);

/* Whether they are bibit-grow's, with the set `down` of the rows that are lowered. */
bool modules_recognise(const struct head *head);

/* For the head of a report: that there is none, or that the search took a sample. */
const char *modules_caveats(string_array *pool, const struct head *head);

enum { VIEW_MODULES = 8 };

extern const struct print_style gmt_style, gmsr_style;
text_function modules_put_view;
plot_function biclusters_plot, histogram_plot;
join_function biclusters_join, histogram_join;

#endif
