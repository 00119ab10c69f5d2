/*
 * A sheet's rows as typed cells (SEPARATOR_TYPED in formats/read/scanner.h). They are put aside,
 * since their width shows only at the end.
 */
#ifndef ADIT_READ_XLSX_GRID_H
#define ADIT_READ_XLSX_GRID_H

#include "formats/read/xlsx/merged_cells.h"
#include "formats/read/xlsx/workbook.h"

struct grid {
    struct spool rows;
    size_t left, right; /* the first and last columns with a value, from 1 */
    size_t uncomputed;  /* formulas that were saved without their value */
    bool tabular;       /* it has a number, or a row with two values */
    struct merged_cells merged;
    size_t budget; /* for the text: a shared string or a gap can make far more of it than of XML */
    size_t offset; /* of the next row to give */
    size_t lines;  /* given so far */
};

/* Fills a grid that has only its budget. Free it in any case. */
bool grid_read(struct grid *grid, const struct workbook *book, const struct spool *zip,
               const char *part);
void grid_free(struct grid *grid);

/* Gives the next row with a value, after a line for each blank one; or nothing, at the end. */
bool grid_put_row(struct grid *grid, byte_array *out);

#endif
