/* Where the table lies in a delimited file, and what its columns are called. */
#ifndef ADIT_READ_DELIMITED_TABLE_BOUNDS_H
#define ADIT_READ_DELIMITED_TABLE_BOUNDS_H

#include "formats/read/format.h"

/* A format's `find_table` is given the first two, and fills in what it needs of the rest. */
struct table_bounds {
    const struct input *input;
    size_t stated_rows; /* or SIZE_MAX */

    size_t width;
    string_array names;     /* as written, perhaps empty; there are none if there is no header */
    ARRAY(enum role) roles; /* of the first columns, as far as the format gives them */
    bool free_form;         /* people may have added totals, units or notes */
    char comment;           /* lines that start with this are no rows, even if they fit */

    /* If a line marks the table's end: scans the next row, and gives none from there on. */
    bool (*next_row)(struct scanner *scanner);
};

/* The `find_table` of a table as people save it, with or without titles and a header. */
bool table_bounds_detect(struct table_bounds *bounds, struct scanner *scanner);

/* For a format whose header is the next row, and whose first column is the identifier. */
bool table_bounds_take_header(struct table_bounds *bounds, struct scanner *scanner);

/*
 * Whether the first line is just `text`, or the name of one of the `texts`, and so heads
 * no other.
 */
bool table_is_one_column(const struct source *source, const struct read_options *options);

/* The start of the first cell, for a probe. */
struct text table_first_cell(const struct source *source);

/* Scans to the next row, whatever it holds. */
static inline bool table_bounds_next_row(const struct table_bounds *bounds, struct scanner *scanner)
{
    return bounds->next_row ? bounds->next_row(scanner) : scanner_next(scanner);
}

/* Within such rows, scans to the next record: at least `width` cells, or none at the end. */
bool table_bounds_next_record(const struct table_bounds *bounds, struct scanner *scanner);

/* Goes in front of advice to use --skip, which would leave records out of the other files. */
static inline const char *skip_proviso(const struct table_bounds *bounds)
{
    return bounds->input->count > 1 ? "import this file alone, and " : "";
}

/* The `open` of every format that has a `find_table`. */
struct reader *table_open(struct input *input);

#endif
