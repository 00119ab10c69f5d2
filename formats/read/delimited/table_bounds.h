/* Where the table lies in a delimited file, and what its columns are called. */
#ifndef ADIT_READ_DELIMITED_TABLE_BOUNDS_H
#define ADIT_READ_DELIMITED_TABLE_BOUNDS_H

#include "formats/read/delimited/omitted_lines.h"
#include "formats/read/format.h"
#include "lib/base/dictionary.h"

/* A format's `find_table` is given the first three, and fills in what it needs of the rest. */
struct table_bounds {
    const struct input *input;
    size_t stated_rows; /* or SIZE_MAX */
    size_t spare_cells; /* how many empty ones a record may have past the width, or SIZE_MAX */

    size_t width;
    string_array names;     /* as written, perhaps empty; there are none if there is no header */
    ARRAY(enum role) roles; /* of the first columns, as far as the format gives them */
    bool free_form;         /* people may have added totals, units or notes */
    char comment;           /* lines that start with this are no rows, even if they fit */

    /* Of a table that is free-form. */
    struct omitted_lines omitted;
    size_t titles;      /* lines above the header, but for comments that could be no record */
    bool named_rows;    /* the first column holds no numbers */
    size_t margin;      /* columns at the left that are empty in the header and in the sample */
    bool numeric;       /* at least half of the sampled records have a number */
    bool indexed;       /* the first column has numbers and no heading, and two more follow it */
    double greatest;    /* then the greatest row_magnitude among those records */
    size_t last_ticks;  /* in a table of ticks, the line of the last record; otherwise 0 */
    size_t word_column; /* the first in which the first record has a word... */
    byte_array first_words;     /* ...and that word joined to the next below it, or nothing */
    struct dictionary headings; /* the header's rows, by which it is known again */
    byte_array last_name;       /* the last cell of the first of them, for a quick test... */
    size_t last_named;          /* ...and its column */
    struct dictionary words;    /* the cells of that row, to know it in another order */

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

/* In a table of one column, `""` is how a missing value is told from a blank line. */
static inline bool row_is_blank(const struct table_bounds *bounds, const struct row *row)
{
    return !row->filled && !(bounds->width == 1 && row->cells.at[0].quoted);
}

/* Of any line from this one on. */
static inline bool table_bounds_may_leave_out(const struct table_bounds *bounds, size_t line)
{
    return bounds->input->options.skipped.count || line <= bounds->omitted.last || bounds->comment;
}

static inline bool table_bounds_leave_out(const struct table_bounds *bounds, size_t line,
                                          struct text raw)
{
    return input_skips_line(bounds->input, line) || omitted_lines_have(&bounds->omitted, line) ||
           (bounds->comment && *raw.at == bounds->comment);
}

/* Whether the scanner's blank row is a record. If so, it is given the table's width. */
bool table_bounds_take_blank(const struct table_bounds *bounds, struct scanner *scanner);

/* Scans to the next row that is not left out, and not blank unless it is a record, or to the end.
 */
static inline bool table_bounds_next_line(const struct table_bounds *bounds,
                                          struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    while (scanner_next(scanner)) {
        if (scanner_ended(scanner))
            return true;
        if (row_is_blank(bounds, row) && !table_bounds_take_blank(bounds, scanner))
            scanner_skip_empty_lines(scanner);
        else if (!table_bounds_leave_out(bounds, scanner->line, row->raw))
            return true;
    }
    return false;
}

/* The sizes of the plain numbers after the first cell, added up. */
double row_magnitude(const struct row *row);

/* pandas' sum of a column of words is all of them joined. Whether the row starts such a sum. */
bool row_joins_words(const struct table_bounds *bounds, const struct row *row);

/* Whether quotes have made one row of lines that are each a record. */
bool row_swallows_records(const struct row *row, struct dialect dialect, size_t width);

/* Whether the scanner's row could be a record. It then has at least `width` cells. */
static inline bool table_bounds_fit(const struct table_bounds *bounds,
                                    const struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    return row->filled <= bounds->width && bounds->width <= row->cells.count &&
           row->cells.count - bounds->width <= bounds->spare_cells &&
           (row->lines == 1 || !row_swallows_records(row, scanner->dialect, bounds->width));
}

/* Of a row that could not. One that starts with #REF! or #N/A is a faulty row, and no comment. */
bool misfit_is_comment(const struct row *row);

static inline size_t misfit_width(const struct table_bounds *bounds, const struct row *row)
{
    return row->filled > bounds->width ? row->filled : row->cells.count;
}

bool table_bounds_fail_width(const struct table_bounds *bounds, struct place place, size_t cells);
bool table_bounds_fail_misfit(const struct table_bounds *bounds, const struct scanner *scanner);

void table_bounds_free(struct table_bounds *bounds);

/* The `open` of every format that has a `find_table`. */
struct reader *table_open(struct input *input);

#endif
