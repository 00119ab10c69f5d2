/* Where the table lies in a text file, and what its columns are called. */
#ifndef ADIT_READ_DELIMITED_TABLE_BOUNDS_H
#define ADIT_READ_DELIMITED_TABLE_BOUNDS_H

#include "formats/read/scanner.h"

struct table_bounds {
    const struct text_options *options;
    enum table_format format;
    struct dialect dialect;
    bool sheet; /* a workbook's, so it is UTF-8, and a number is in quotes only if it is text */
    size_t width;
    string_array names; /* as written, perhaps empty; there are none if there is no header */
    bool row_names;     /* the header shows that the first column names the rows */
    size_t stated_rows; /* by a GCT file */
    size_t annotations; /* the columns between a GCT file's names and its samples */
    bool gsm_samples;   /* GEO's accessions tell the samples from the annotations */
    size_t offset;      /* where the records start, in bytes... */
    size_t lines;       /* ...and in lines */
};

/* Reads up to the first record. The options must outlive the bounds. */
bool table_bounds_detect(struct table_bounds *bounds, struct scanner *scanner,
                         const struct text_options *options);

/* Does the same for a file whose bounds is known. */
bool table_bounds_skip(const struct table_bounds *bounds, struct scanner *scanner);

/* Whether a line of the file marks the table's end. */
bool table_bounds_has_end_line(const struct table_bounds *bounds);

/* Scans to the next row, whatever it holds. It has no cells at the end of the table. */
bool table_bounds_next_row(const struct table_bounds *bounds, struct scanner *scanner);

/* Within such rows, scans to the next record: at least `width` cells, or none at the end. */
bool table_bounds_next_record(const struct table_bounds *bounds, struct scanner *scanner);

/* The role that the format gives a column. */
enum role table_bounds_role(const struct table_bounds *bounds, size_t column);

void table_bounds_free(struct table_bounds *bounds);

#endif
