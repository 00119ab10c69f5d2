/* The words with which spreadsheets, R and pandas label their totals. */
#ifndef ADIT_READ_DELIMITED_TOTAL_LABEL_H
#define ADIT_READ_DELIMITED_TOTAL_LABEL_H

#include "formats/read/scanner.h"

enum label_kind {
    LABEL_NONE,
    LABEL_EMPTY, /* the row has no name */
    LABEL_SUM,
    LABEL_MEAN,
};

/* A label is in one of the first cells that are filled. */
enum { LABEL_CELLS = 3 };

/* Of a word that may stand among others, as total may and all may not. */
enum label_kind label_kind_of_part(struct text word);
enum label_kind label_kind_of_words(struct text cell);

/* A cell that starts and ends like a number is not looked at further. */
static inline enum label_kind label_kind_of(struct text cell)
{
    const unsigned char *at = (const unsigned char *)cell.at;

    if (!cell.length || (at[0] | at[cell.length - 1]) < 'A')
        return LABEL_NONE;
    return label_kind_of_words(cell);
}

struct label {
    enum label_kind kind;
    size_t column;
};

static inline struct label row_label(const struct row *row)
{
    const struct cell *cells = row->cells.at;

    for (size_t c = 0, left = LABEL_CELLS; left && c < row->filled; c++) {
        enum label_kind kind = label_kind_of(cells[c].text);
        if (kind)
            return (struct label){kind, c};
        left -= cells[c].text.length > 0;
    }
    return (struct label){cells[0].text.length ? LABEL_NONE : LABEL_EMPTY, 0};
}

/* Whether it is named for a statistic that is not worked out, such as the median. */
bool row_is_statistic(const struct row *row);

#endif
