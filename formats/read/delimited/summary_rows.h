/* Rows that fit a table but may be no records: headings, units, totals, notes. They are kept. */
#ifndef ADIT_READ_DELIMITED_SUMMARY_ROWS_H
#define ADIT_READ_DELIMITED_SUMMARY_ROWS_H

#include "formats/infer/schema_infer.h"
#include "formats/read/delimited/table_bounds.h"

/* The rest of a block, from the start of a row. */
struct excerpt {
    size_t offset;
    size_t lines; /* before it in the file */
};

/* These add what they find at the start of a file's first block, and the end of its last. */
void summary_rows_seek_headings(suspect_rows_array *found, const struct table_bounds *bounds,
                                const struct reread *file, byte_array *text,
                                struct excerpt excerpt);
void summary_rows_seek_ending(suspect_rows_array *found, const struct table_bounds *bounds,
                              const struct reread *file, byte_array *text, struct excerpt excerpt);

#endif
