/* The lines of a table's file that were proved to be no records, and the note that names them. */
#ifndef ADIT_READ_DELIMITED_OMITTED_LINES_H
#define ADIT_READ_DELIMITED_OMITTED_LINES_H

#include "lib/base/array.h"

enum line_kind {
    LINE_TITLE,
    LINE_COMMENT,
    LINE_HEADING,
    LINE_HEADER_AGAIN,
    LINE_TOTAL,
    LINE_FOOTNOTE,
    LINE_KINDS
};

struct omitted_line {
    size_t line;
    enum line_kind kind;
};

struct omitted_lines {
    ARRAY(struct omitted_line) lines;
    size_t last; /* of those that are sorted */
};

static inline void omitted_lines_add(struct omitted_lines *omitted, size_t line,
                                     enum line_kind kind)
{
    array_push(&omitted->lines, (struct omitted_line){line, kind});
}

/* Must follow the last addition, and precede the calls below. It drops repeats. */
void omitted_lines_sort(struct omitted_lines *omitted);
bool omitted_lines_search(const struct omitted_lines *omitted, size_t line);

static inline bool omitted_lines_have(const struct omitted_lines *omitted, size_t line)
{
    return line <= omitted->last && omitted_lines_search(omitted, line);
}

void omitted_lines_report(const struct omitted_lines *omitted, const char *file);

#endif
