/* Where the table lies in a text file, and what its columns are called. */
#ifndef ADIT_TEXT_LAYOUT_H
#define ADIT_TEXT_LAYOUT_H

#include "formats/text/scanner.h"

struct layout {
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

/* Reads up to the first record. The options must outlive the layout. */
bool layout_detect(struct layout *layout, struct scanner *scanner,
                   const struct text_options *options);

/* Does the same for a file whose layout is known. */
bool layout_skip(const struct layout *layout, struct scanner *scanner);

/* Whether a line of the file marks the table's end. */
bool layout_has_end_line(const struct layout *layout);

/* Scans to the next row, whatever it holds. It has no cells at the end of the table. */
bool layout_next_row(const struct layout *layout, struct scanner *scanner);

/* Within such rows, scans to the next record: at least `width` cells, or none at the end. */
bool layout_next_record(const struct layout *layout, struct scanner *scanner);

/* The role that the format gives a column. */
enum role layout_role(const struct layout *layout, size_t column);

void layout_free(struct layout *layout);

#endif
