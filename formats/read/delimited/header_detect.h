/* Where a table starts among titles and comments, and whether that is with a header. */
#ifndef ADIT_READ_DELIMITED_HEADER_DETECT_H
#define ADIT_READ_DELIMITED_HEADER_DETECT_H

#include "formats/read/delimited/dialect_detect.h"

enum { MOST_HEADINGS = 6 }; /* rows, with the header */

/* What the table starts with: sample row `row`, or nothing if that is past the last. */
struct table_start {
    size_t row;
    size_t width;
    bool header;
    bool short_header; /* as R writes it, with no name over the row names */
    bool like_records; /* a record might equal it */
    bool doubtful;     /* the row could be either header or data */
};

/* A number, an amount, a bound, a date or a time. */
bool cell_is_figure(struct cell cell);

/* Whether they are equal but for their runs of digits, as the ids or the dates of a column are. */
bool texts_are_alike(struct text a, struct text b);

struct table_start header_detect(const struct sample *sample, const struct read_options *options);

#endif
