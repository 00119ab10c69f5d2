/* Splits a block of rows (row_block.h) into the cells of its records. */
#ifndef ADIT_READ_DELIMITED_RECORD_BLOCK_H
#define ADIT_READ_DELIMITED_RECORD_BLOCK_H

#include "formats/infer/cell_grid.h"
#include "formats/read/delimited/row_block.h"

enum table_pass {
    PASS_INFER,   /* checks the encoding, and lets lines pass that a review may leave out */
    PASS_CONVERT, /* takes off the apostrophes that guard formulas */
};

/* It must not move once it is started. */
struct record_block {
    struct row_block rows;
    const struct table_bounds *bounds;
    enum table_pass pass;
    line_split_function *split; /* or NULL, if only the scanner knows the dialect */
    size_t lines_ahead; /* how many it is asked for: few, soon after one was left in doubt */

    /* The records that were taken last. */
    ARRAY(struct span) spans;
    size_array lines;
    bool ascii;

    struct text last; /* the latest record, as it is written */
    bool has_misfits; /* lines that are no records were passed over */
};

void record_block_start(struct record_block *block, byte_array *text,
                        const struct table_bounds *bounds, const struct reread *file, size_t lines,
                        enum table_pass pass);

/* How many records of this width make a grid that stays in the cache. */
size_t record_block_grid_rows(const struct record_block *block);

/* Takes up to `most` records in place of those that it has. There are none at the end. */
bool record_block_take(struct record_block *block, size_t most);

/* Those of them from `first` on, as far as they fit a grid. */
struct cell_grid record_block_grid(const struct record_block *block, size_t first);

/* Keeps only the records with these numbers, which ascend and count from `origin`. */
void record_block_keep(struct record_block *block, const integer_array *numbers, size_t origin);
void record_block_end(struct record_block *block);

#endif
