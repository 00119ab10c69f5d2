/*
 * Finds the lines below a table's header that are no records: the header again, comments, totals
 * and footnotes. That takes a pass of its own, so it is done only where the first pass has doubts.
 */
#ifndef ADIT_READ_DELIMITED_ROW_REVIEW_H
#define ADIT_READ_DELIMITED_ROW_REVIEW_H

#include "formats/read/delimited/table_bounds.h"
#include "formats/read/delimited/total_label.h"

/*
 * Of a row that fits, in a block with or without `letters`. Among numbers, an empty first cell is
 * mostly just a missing value.
 */
static inline bool row_needs_review(const struct table_bounds *bounds, const struct row *row,
                                    bool letters)
{
    enum label_kind label = letters ? row_label(row).kind : LABEL_NONE;

    if (label == LABEL_SUM || label == LABEL_MEAN ||
        (bounds->named_rows && !row->cells.at[0].text.length))
        return true;
    struct text cell = row->cells.at[bounds->last_named].text;
    if (letters && cell.length && !is_digit(*cell.at) &&
        dictionary_find(&bounds->words, cell) != DICTIONARY_ABSENT)
        return true;
    return cell.length == bounds->last_name.count && cell.length &&
           *cell.at == *bounds->last_name.at && !memcmp(cell.at, bounds->last_name.at, cell.length);
}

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
