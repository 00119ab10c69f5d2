/*
 * The data, to be passed over many times in bounded memory. A small input is kept, a large file is
 * read again, and a large pipe is spooled. The pages are the same in each case, and so is any sum.
 */
#ifndef ADIT_GMDH_ROWS_H
#define ADIT_GMDH_ROWS_H

#include "formats/record/reader.h"
#include "lib/base/file.h"
#include "lib/gmdh/variables.h"

/* Consecutive rows, variable by variable. Each variable starts with the rows that lags reach. */
struct page {
    size_t position; /* how many rows came before */
    size_t count;
    double *cells;
    bool dealt;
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
bool rows_survey(struct rows *rows, struct reader *input);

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
