/*
 * The rows at the top of a table that name or describe its columns: a header, units and
 * the like.
 */
#ifndef ADIT_READ_DELIMITED_HEADINGS_H
#define ADIT_READ_DELIMITED_HEADINGS_H

#include "formats/read/delimited/header_detect.h"
#include "formats/read/delimited/table_bounds.h"

/* Rows of a sample. */
struct heading_rows {
    size_t first;
    size_t end;
};

/* Gives the rows around the header at `start`, and takes the names of the columns from them. */
struct heading_rows headings_read(struct table_bounds *bounds, const struct sample *sample,
                                  struct table_start start, size_t first_line);

/* Whether a later row repeats one of those. */
bool headings_include(const struct table_bounds *bounds, const struct row *row, byte_array *room);

/* Whether any other has the header's names, each once. */
bool headings_are_reordered(const struct table_bounds *bounds, const struct row *row);

#endif
