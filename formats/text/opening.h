/* Where a table starts among titles and comments, and whether that is with a header. */
#ifndef ADIT_TEXT_OPENING_H
#define ADIT_TEXT_OPENING_H

#include "formats/text/sample.h"

/* What the table starts with: sample row `row`, or nothing if that is past the last. */
struct opening {
    size_t row;
    size_t width;
    bool header;
    bool short_header; /* as R writes it, with no name over the row names */
    bool doubtful;     /* the row could be either header or data */
};

struct opening opening_find(const struct sample *sample, const struct text_options *options);

#endif
