/* Rows that fit a table but may be no records: headings, units, totals, notes. They are kept. */
#ifndef ADIT_INFER_SUMMARY_ROWS_H
#define ADIT_INFER_SUMMARY_ROWS_H

#include "formats/read/delimited/table_bounds.h"

struct summary_rows {
    const char *file;
    struct line_range lines;
    const char *likeness; /* what they look like */
};
typedef ARRAY(struct summary_rows) summary_rows_array;

/* The rest of a block, from the start of a row. */
struct excerpt {
    size_t offset;
    size_t lines; /* before it in the file */
};

/* These add what they find at the start of a file's first block, and the end of its last. */
void summary_rows_seek_headings(summary_rows_array *found, const struct table_bounds *bounds,
                                const char *file, byte_array *text, struct excerpt excerpt);
void summary_rows_seek_ending(summary_rows_array *found, const struct table_bounds *bounds,
                              const char *file, byte_array *text, struct excerpt excerpt);

/* Those that hold this line, or NULL. */
const struct summary_rows *summary_rows_find(const summary_rows_array *found, const char *file,
                                             size_t line);

/* Appends what they look like, and the option that leaves them out. */
void summary_rows_advise(const struct summary_rows *odd, const struct text_options *options,
                         byte_array *message);

/* Warns of each. */
void summary_rows_report(const summary_rows_array *found, const struct text_options *options);

#endif
