/*
 * The data, to be passed over many times in bounded memory. A small input is kept, and a large one
 * is spooled. If that takes too much room, a file is read again. The pages are the same in each
 * case, and so is any sum.
 */
#ifndef ADIT_GMDH_ROWS_H
#define ADIT_GMDH_ROWS_H

#include "formats/record/reader.h"
#include "kernels/factor.h"
#include "lib/base/file.h"
#include "lib/features/date_columns.h"
#include "lib/features/suspects.h"
#include "lib/gmdh/settings.h"

/*
 * A column, or an entry of a vector. The cells of a category are the numbers of its levels, and a
 * blank is a level too.
 */
struct variable {
    char *name;
    struct selector from;
    size_t place; /* among the table's columns, from 1 */
    bool sparse;
    bool category;
    struct dictionary levels;
    size_t first_lag; /* it is an input at so many lags, from this one on */
    size_t lags;
    size_t missing;
    struct date_reading dates;
    struct extremes extremes;
};

struct variables {
    ARRAY(struct variable) list;
    bool counted; /* the missing cells are counted */
};

enum { TARGET_VARIABLE };

bool variables_choose(struct variables *variables, const struct schema *schema,
                      const struct fit_settings *settings);

/* Each variable's cells lie `stride` after those of the last. A missing number is NaN. */
bool variables_fill(struct variables *variables, const struct batch *batch, size_t first,
                    size_t count, double *cells, size_t stride);

/* Once all of the rows are seen: sets `lags` to 0 in those that cannot serve, and warns. */
bool variables_finish(struct variables *variables, size_t rows);
void variables_free(struct variables *variables);

/* A source of inputs. The first is the target itself. */
struct lagged_variable {
    size_t variable;
    size_t lag;
};

enum { TARGET_SOURCE, FIRST_SOURCE };

/* Consecutive rows, variable by variable. Each variable starts with the rows that lags reach. */
struct page {
    size_t position; /* how many rows came before */
    size_t count;
    double *cells;
    const size_t *offsets; /* of each source's cells */
    double *logs;          /* of the cells, if they were worked out beforehand; else NULL */
    bool is_split;
    index_array parts[PARTS]; /* the rows that have a target, as places among a source's cells */
    real_array roots;         /* of the weights, by the same places; empty if all are 1 */
};

static inline const double *page_cells(const struct page *page, size_t source)
{
    return page->cells + page->offsets[source];
}

/* Some of a page's rows, ascending: up to FACTOR_ROWS, unless a function says otherwise. */
struct row_block {
    const struct page *page;
    const uint32_t *rows;
    size_t count;
};

static inline struct row_block block_of(const struct page *page, const uint32_t *rows, size_t count,
                                        size_t first)
{
    return (struct row_block){page, rows + first, MIN(count - first, FACTOR_ROWS)};
}

extern const double block_of_ones[FACTOR_ROWS];

/* The block's share of a page's column, side by side: in `room`, unless they lie so already. */
const double *block_gather(struct row_block block, const double *column, double *room);
const double *block_roots(struct row_block block, double *room);

/* How much each row counts. A zeroed one gives all rows 1. */
struct weighting {
    index_array sources; /* a row with a gap in one of these weighs `gap`, and others `complete` */
    double gap, complete;
    double per_target; /* unless it is 0, weights are also multiplied by this times the target */
};

/* Replaces the list by the training and validation rows, ascending. */
void page_list_fitted(const struct page *page, index_array *rows);

/* Whether one of the sources is missing in a row. */
bool page_has_gap(const struct page *page, const index_array *sources, size_t row);
void page_weigh(struct page *page, const struct weighting *weighting);
void page_free(struct page *page);

struct rows {
    struct variables variables;
    const struct fit_settings *settings;
    const string_array *files; /* if they can be read again */
    const struct schema *schema;
    size_t count;
    size_t sizes[PARTS]; /* after rows_count_parts */
    ARRAY(struct lagged_variable) sources;
    size_array offsets;

    /* After changing one of the first two, call rows_split_anew. */
    struct split split;
    struct weighting weighting;
    bool pooled; /* there is nothing to validate, so those rows are worked on as training rows */

    size_t page_rows;
    size_t stride;
    ARRAY(struct page) kept; /* none if the input is large */
    bool large;
    struct spool spool;
};

static inline enum part working_part(const struct rows *rows, enum part part)
{
    return rows->pooled && part == VALIDATION ? TRAINING : part;
}

static inline size_t rows_fitted(const struct rows *rows)
{
    return rows->sizes[TRAINING] + rows->sizes[VALIDATION];
}

/* Chooses the variables. `files` and `input` must outlive the rows. */
bool rows_open(struct rows *rows, const struct reader *input, const string_array *files,
               const struct fit_settings *settings);

/* Reads all of the input for the first time. */
bool rows_load(struct rows *rows, struct reader *input);

/* Takes the sizes of the parts, and warns of the rows that are in none. */
void rows_count_parts(struct rows *rows, const size_t sizes[PARTS]);
void rows_split_anew(struct rows *rows);
void rows_free(struct rows *rows);

struct pass;

typedef void page_function(void *context, struct pass *pass, const struct page *page);

/* Visits the pages in order. */
bool rows_pass(struct rows *rows, const char *purpose, page_function *visit, void *context);

/* A visit's team_for. In the first for each page, one thread reads the next page meanwhile. */
void pass_for(struct pass *pass, size_t count, void (*job)(void *context, size_t index),
              void *context);

#endif
