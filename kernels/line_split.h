/* Finds the lines and cells of delimited text. Lines end in LF, CRLF or CR. */
#ifndef ADIT_KERNELS_LINE_SPLIT_H
#define ADIT_KERNELS_LINE_SPLIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* So many bytes past the text may be read, and so many spans and lines past the most be written. */
enum { LINE_SPLIT_SLACK = 72 };

enum { SPAN_BITS = 27, SPAN_LONGEST = (1 << SPAN_BITS) - 1 };

/* A part of a text. */
struct span {
    uint32_t start;
    uint32_t length : SPAN_BITS;
    uint32_t notes : 32 - SPAN_BITS; /* for the caller; they start as 0 */
};

/* The counts run on from line to line. */
struct split_line {
    uint32_t end; /* the place of its CR or LF */
    uint32_t cells;
    uint32_t quotes;
    uint32_t foreign; /* bytes beyond ASCII */
    uint32_t edges;   /* grows if it has a cell with an edge that is not bare */
};

/* Whether a cell that starts or ends with this has no space, quote or apostrophe to lose there. */
static inline bool is_bare_edge(char edge)
{
    return (signed char)edge > '\'';
}

struct split_request {
    const char *text;
    uint32_t start;
    uint32_t end;
    char separator; /* it parts cells where an even number of quotes come before it */
    size_t most_lines;
    size_t most_cells;
};

/* Where the line after a break starts. */
static inline uint32_t line_after(const char *text, uint32_t end)
{
    return end + 1 + ((text[end] == '\r') & (text[end + 1] == '\n'));
}

/* Gives how many lines it found. It may find some beyond the request's bounds. */
typedef size_t line_split_function(const struct split_request *request, struct span *spans,
                                   struct split_line *lines);

line_split_function line_split_portable, line_split_avx2;

#endif
