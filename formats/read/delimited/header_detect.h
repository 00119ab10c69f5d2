/* Where a table starts among titles and comments, and whether that is with a header. */
#ifndef ADIT_READ_DELIMITED_HEADER_DETECT_H
#define ADIT_READ_DELIMITED_HEADER_DETECT_H

#include "formats/read/delimited/dialect_detect.h"

/* What the table starts with: sample row `row`, or nothing if that is past the last. */
struct table_start {
    size_t row;
    size_t width;
    bool header;
    bool short_header; /* as R writes it, with no name over the row names */
    bool doubtful;     /* the row could be either header or data */
};

struct table_start header_detect(const struct sample *sample, const struct read_options *options);

#endif
