/*
 * A sheet's rows as typed cells (SEPARATOR_TYPED in formats/read/scanner.h). They are put aside,
 * since their width shows only at the end.
 */
#ifndef ADIT_READ_XLSX_GRID_H
#define ADIT_READ_XLSX_GRID_H

#include "formats/read/xlsx/workbook.h"

struct grid {
    struct spool rows;
    size_t left, right; /* the first and last columns with a value, from 1 */
    size_t uncomputed;  /* formulas that were saved without a value */
    size_t offset;      /* of the next row to give */
    size_t lines;       /* given so far */
};

/* Fills a zeroed grid. Free its rows in any case. */
bool grid_read(struct grid *grid, const struct workbook *book, const struct spool *zip);

/* Appends the next row with a value, after a line for each blank one; or nothing, at the end. */
bool grid_put_row(struct grid *grid, byte_array *out);

#endif
