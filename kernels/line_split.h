/* Finds the cells in one line of delimited text. */
#ifndef ADIT_KERNELS_LINE_SPLIT_H
#define ADIT_KERNELS_LINE_SPLIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* So many bytes past the line's break are read, and so many spans past the `most` are written. */
enum { LINE_SPLIT_SLACK = 72 };

enum { SPAN_BITS = 27, SPAN_LONGEST = (1 << SPAN_BITS) - 1 };

/* A part of a text. */
struct span {
    uint32_t start;
    uint32_t length : SPAN_BITS;
    uint32_t notes : 32 - SPAN_BITS; /* for the caller; they start as 0 */
};

struct line_summary {
    uint32_t cells;
    uint32_t end;    /* the place of its first CR or LF */
    uint32_t quotes; /* how many double quotes it has */
    bool ascii;
    bool bare; /* every cell is empty, or starts and ends with ASCII above the apostrophe */
};

/*
 * Splits the line at `start` at each separator that has an even number of quotes before it. A line
 * break must follow. If there are more than `most` cells, the summary says only that.
 */
typedef struct line_summary line_split_function(const char *text, uint32_t start, char separator,
                                                struct span *spans, size_t most);

line_split_function line_split_portable, line_split_avx2;

#endif
