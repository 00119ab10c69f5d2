/*
 * Reads the commonest numbers down a column: a minus, digits and a decimal mark. What these give
 * agrees with number_parse, but they may pass over any cell, and not every form over the same.
 */
#ifndef ADIT_INFER_GRID_NUMBERS_H
#define ADIT_INFER_GRID_NUMBERS_H

#include "formats/infer/cell_grid.h"

/* Beside those of enum spelling. */
enum { SPELLING_EMPTY = SPELLING_CODE + 1 };

/* Gives each row's spelling, or SPELLING_NONE where it passes. */
typedef void grid_spellings_function(const struct cell_grid *grid, size_t column, char mark,
                                     uint8_t *spellings);

/* Gives NaN where a cell is empty and where it passes, and says whether it passed over none. */
typedef bool grid_values_function(const struct cell_grid *grid, size_t column, char mark,
                                  double *values);

grid_spellings_function grid_spellings_portable, grid_spellings_avx2;
grid_values_function grid_values_portable, grid_values_avx2;

#endif
