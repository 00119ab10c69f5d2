/* The second pass down a column of a grid. It gives what cell_convert would for each cell. */
#ifndef ADIT_INFER_GRID_CONVERT_H
#define ADIT_INFER_GRID_CONVERT_H

#include "formats/infer/cell_convert.h"
#include "formats/infer/cell_grid.h"

/*
 * Adds to column `c`. An error names its place, and the grid loses the rows from there on, so that
 * a later column can only fail earlier in the file.
 */
bool grid_convert(struct cell_converter *converter, struct batch *batch, size_t c,
                  struct cell_grid *grid);

/* For an empty column of numbers or text that is not converted. */
void column_fill_missing(struct column *column, size_t count);

#endif
