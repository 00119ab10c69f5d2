/*
 * Finds the lines below a table's header that are no records: the header again, comments, totals
 * and footnotes. That takes a pass of its own, so it is done only where the first pass has doubts.
 */
#ifndef ADIT_READ_DELIMITED_ROW_REVIEW_H
#define ADIT_READ_DELIMITED_ROW_REVIEW_H

#include "formats/infer/cell_grid.h"
#include "formats/read/delimited/table_bounds.h"
#include "formats/read/delimited/total_label.h"

/* What tells most records from totals and headers with no search. */
struct review_filter {
    const struct table_bounds *bounds;
    struct label_filter labels;
    uint64_t heading_lengths[256]; /* by their first byte: a bit for each length, modulo 64 */
};

void review_filter_init(struct review_filter *filter, const struct table_bounds *bounds);

/* Of rows that fit, in a block with or without `letters`. */
bool grid_needs_review(const struct review_filter *filter, const struct cell_grid *grid,
                       bool letters);

/* Of a row that does not. If this is false, the row is a fault. */
bool misfit_needs_review(const struct table_bounds *bounds, const struct row *row);

/* Of the table's last row. */
bool last_row_needs_review(const struct table_bounds *bounds, const struct row *row);

/*
 * Adds to the lines that are `omitted`, or fails on a misfit. The scanner is at the
 * first record.
 */
bool row_review(struct table_bounds *bounds, struct scanner *scanner);

#endif
