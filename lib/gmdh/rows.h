/*
 * The data, to be passed over many times in bounded memory. A small input is kept, a large file is
 * read again, and a large pipe is spooled. The pages are the same in each case, and so is any sum.
 */
#ifndef ADIT_GMDH_ROWS_H
#define ADIT_GMDH_ROWS_H

#include "formats/record/reader.h"
#include "lib/base/file.h"
#include "lib/features/date_columns.h"
#include "lib/features/suspects.h"
#include "lib/gmdh/settings.h"

/* A column, or an entry of a vector. The cells of a category are the numbers of its levels. */
struct variable {
    char *name;
    struct selector from;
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

/* Each variable's cells lie `stride` after those of the last. A missing one is NaN. */
bool variables_fill(struct variables *variables, const struct batch *batch, size_t first,
                    size_t count, double *cells, size_t stride);

/* Once all of the rows are seen: sets `lags` to 0 in those that cannot serve, and warns. */
bool variables_finish(struct variables *variables, size_t rows);
void variables_free(struct variables *variables);

/* Consecutive rows, variable by variable. Each variable starts with the rows that lags reach. */
struct page {
    size_t position; /* how many rows came before */
    size_t count;
    double *cells;
    bool is_split;
    index_array parts[PARTS]; /* the complete rows, as places among a variable's cells */
};

struct rows {
    struct variables variables;
    const struct fit_settings *settings;
    const string_array *files; /* if they can be read again */
    const struct schema *schema;
    size_t count;
    size_t sizes[PARTS]; /* after rows_count_parts */

    size_t page_rows;
    size_t stride;
    ARRAY(struct page) kept; /* none if the input is large */
    bool large;
    struct spool spool;
};

/* Chooses the variables. `files` and `input` must outlive the rows. */
bool rows_open(struct rows *rows, const struct reader *input, const string_array *files,
               const struct fit_settings *settings);

/* Reads all of the input for the first time. */
bool rows_load(struct rows *rows, struct reader *input);

/* Takes the sizes of the parts, and warns of the rows that are in none. */
void rows_count_parts(struct rows *rows, const size_t sizes[PARTS]);
void rows_free(struct rows *rows);

struct pass;

typedef void page_function(void *context, struct pass *pass, const struct page *page);

/* Visits the pages in order. */
bool rows_pass(struct rows *rows, const char *purpose, page_function *visit, void *context);

/* A visit's team_for. In the first for each page, one thread reads the next page meanwhile. */
void pass_for(struct pass *pass, size_t count, void (*job)(void *context, size_t index),
              void *context);

#endif
