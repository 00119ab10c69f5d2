/*
 * Turns the entries of a matrix, which come in any order, into its rows. Blocks of entries are
 * sorted by row as they arrive, on any thread, and a batch later takes its rows from every block.
 */
#ifndef ADIT_READ_MATRIX_GATHER_H
#define ADIT_READ_MATRIX_GATHER_H

#include "formats/record/column.h"
#include "lib/base/pipeline.h"

/* About so many make a good block: it is sorted within the cache, and has several in each row. */
#define BLOCK_ENTRIES ((size_t)1 << 18)

/* Rows and columns count from 0, and lie within the matrix. */
struct entries {
    index_array rows;
    index_array columns;
    real_array values;
};

/* Sets their number, leaving new ones unspecified. */
void entries_resize(struct entries *entries, size_t count);

void entries_free(struct entries *entries);

enum triangle { TRIANGLE_NONE, TRIANGLE_LOWER, TRIANGLE_STRICTLY_LOWER };

/* The next place in a dense matrix that is stored column by column, whole or as a triangle. */
struct dense_cursor {
    size_t height;
    enum triangle triangle;
    size_t row;
    size_t column;
};

/* Gives rows and columns to entries that have only values, and drops the zeros. */
void entries_place(struct entries *entries, struct dense_cursor *cursor);

/* Zeroed but for its shape, it is empty. */
struct gather {
    size_t height;
    size_t width;
    size_t count;          /* of entries */
    struct entries *slots; /* while it runs: a block for each of the pipeline's slots */
    struct sorter *sorters;
    ARRAY(struct sorted_block) blocks;
    string_array stores; /* the memory of their entries */
    size_t *starts;      /* after it ran: how many entries lie above each row, and above the end */
};

/* Whether a matrix of this shape, with so many entries, is within the limits and the memory. */
bool gather_check_shape(size_t height, size_t width, size_t entries);

/* Runs a pipeline whose steps leave a block of entries in `slots`, and keeps them all. */
bool gather_run(struct gather *gather, struct pipeline *pipeline);

/*
 * Appends rows to a column of sparse or dense vectors. Entries at one place are added up, and a
 * sparse vector gets no zeros.
 */
void gather_rows(const struct gather *gather, size_t first, size_t count, struct column *vectors);

void gather_free(struct gather *gather);

#endif
