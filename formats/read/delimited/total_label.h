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

/* Knows the first and the last three bytes of every label, by their hashes. */
struct label_filter {
    uint8_t known[1 << 12];
};

void label_filter_init(struct label_filter *filter);

/* In any letter case. A fourth byte must be readable. */
static inline size_t label_filter_hash(const char *three)
{
    uint32_t bytes;

    memcpy(&bytes, three, sizeof bytes);
    return ((bytes | 0x202020) << 8) * 0x9e3779b1 >> 20;
}

/* False for nearly every cell that has no label, and with no branch. Four bytes must follow it. */
static inline bool label_filter_passes(const struct label_filter *filter, struct text cell)
{
    const char *end = cell.at + MAX(cell.length, 3);

    return filter->known[label_filter_hash(cell.at)] | filter->known[label_filter_hash(end - 3)] |
           (end[-1] == ':');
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
