/* What the first lines of a basket file hold, and how they would fit a table. */
#ifndef ADIT_READ_DELIMITED_BASKET_STATS_H
#define ADIT_READ_DELIMITED_BASKET_STATS_H

#include "formats/read/delimited/basket_detect.h"
#include "lib/base/codebook.h"

/* Some lines of a sample, held against a table of some width. */
struct lines {
    const struct sample *sample;
    size_t first, end;
    size_t width;
    bool ids; /* their first cells do not count */
    const struct cell_options *options;
};

struct line_stats {
    struct dictionary items;
    size_t lines;
    size_t misfits;
    size_t shorter, longer; /* than the width, up to their last item */
    size_t gaps;            /* cells without an item, in front of one */
    size_t repeating;       /* lines that have an item twice */
    size_t led;             /* lines that start with what may be an id */
    size_t counting;        /* and with the number after that of the line above */
    size_t words, numbers, headings;
    size_t decimals, whole_decimals;
    size_t numbered; /* words that end in a digit */
    size_t capitals; /* words without a small letter */
    size_t marks;    /* cells such as NA */
    size_t bare;     /* words and marks without quotes */
    bool na_before_item, na_twice;
    bool number_column;
};

/* The caller frees the `items`. */
struct line_stats line_stats_count(struct lines lines);

/* Whether cell `c` is empty, or a mark such as NA. None may be an answer, where it comes first. */
bool spells_no_item(const struct row *row, size_t c, bool ids, const struct cell_options *options);

struct text without_last_digits(struct text text);
bool ends_in_digit(struct text text);

/* Such as 7.0. */
bool is_whole_decimal(struct text text);

#endif
