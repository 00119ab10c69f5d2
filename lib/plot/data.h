/* What is kept of a stream to draw it. Its size does not grow with the stream's. */
#ifndef ADIT_PLOT_DATA_H
#define ADIT_PLOT_DATA_H

#include "formats/record/flow.h"
#include "lib/plot/chart.h"

/* Which records are the best. A zeroed one takes the first. */
struct plot_ranking {
    const char *name;
    bool descending;
    double (*score)(const void *context, const struct batch *batch, size_t row);
    const void *context;
};

struct plot_data {
    const struct reader *input; /* done */
    struct plot_ranking ranking;
    struct table *best;   /* best first, with their sets expanded */
    struct table *sample; /* records drawn evenly at random, in random order */
    size_array shown;     /* the columns that may be shown as they are */
};

/*
 * Reads all of the input, keeping at most `most` best records; SIZE_MAX keeps all, however large.
 * `watch` may be NULL, and sees every batch in order.
 */
bool plot_data_read(struct plot_data *data, struct reader *input, struct plot_ranking ranking,
                    size_t most, flow_function *watch, void *context);

/*
 * Takes out of `shown` each column that a tool in the provenance was told to ignore, or a
 * part of.
 */
void plot_data_hide_ignored(struct plot_data *data);

/* The side table of that name, before or after the records; or NULL. */
const struct table *plot_data_table(const struct plot_data *data, const char *name);

void plot_data_free(struct plot_data *data);

/* The picture for any records: how the values of at most `most` columns are spread. */
bool columns_plot(struct svg *svg, const struct plot_data *data, size_t most);

/* For captions: "all 12 rules", or "a random 5,000 of the 81,234 rules". */
const char *phrase_sample(string_array *pool, const struct plot_data *data, const char *noun);

/* The same for the best: "the first 20 of 300 rules, by largest lift". */
const char *phrase_best(string_array *pool, const struct plot_data *data, size_t shown,
                        const char *noun);

/* A row of a table, and how much it matters. */
struct weighted_row {
    double weight;
    size_t row;
};

typedef ARRAY(struct weighted_row) weighted_rows;

/* Keeps the heaviest, heaviest first. NaN is the lightest, and ties go to the lower row. */
void weighted_rows_keep_top(weighted_rows *rows, size_t most);

/* Puts them back in the order of their rows. */
void weighted_rows_sort_by_row(weighted_rows *rows);

#endif
