/*
 * A merged cell fills its range, in the rows and columns that have values of their own. One that is
 * alone in its row is a title or a note, and does not spread along the row.
 */
#ifndef ADIT_READ_XLSX_MERGED_CELLS_H
#define ADIT_READ_XLSX_MERGED_CELLS_H

#include "formats/read/scanner.h"

/* Rows and columns are numbered from 1. */
struct cell_range {
    uint32_t top, bottom, left, right;
};

struct merged_column {
    bool has_values;
    uint32_t bottom;  /* of the latest range to cover it */
    uint32_t source;  /* the column of that range's value */
    byte_array value; /* if it is that column: the typed cell */
};

struct merged_cells {
    ARRAY(struct cell_range) ranges;
    ARRAY(struct merged_column) columns;
    size_t begun;  /* of the ranges */
    size_t filled; /* the bytes that filling has added */
    bool sorted;
    byte_array unfilled;      /* the row in hand */
    ARRAY(struct text) cells; /* of that, by column */
};

static inline void merged_cells_note_value(struct merged_cells *merged, size_t column)
{
    array_pad(&merged->columns, column + 1);
    merged->columns.at[column].has_values = true;
}

/* Rewrites the typed cells that end `out`, from `start` on. Rows must come in order. */
bool merged_cells_fill(struct merged_cells *merged, uint32_t row, size_t first_column,
                       byte_array *out, size_t start);
void merged_cells_free(struct merged_cells *merged);

#endif
