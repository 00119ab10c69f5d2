/* Rows that fit a table but may be no records: headings, units, totals, notes. They are kept. */
#ifndef ADIT_TEXT_ODD_ROWS_H
#define ADIT_TEXT_ODD_ROWS_H

#include "formats/text/layout.h"

struct odd_rows {
    const char *file;
    struct line_range lines;
    const char *likeness; /* what they look like */
};
typedef ARRAY(struct odd_rows) odd_rows_array;

/* The rest of a passage, from the start of a row. */
struct excerpt {
    size_t offset;
    size_t lines; /* before it in the file */
};

/* These add what they find at the start of a file's first passage, and the end of its last. */
void odd_rows_seek_headings(odd_rows_array *found, const struct layout *layout, const char *file,
                            byte_array *text, struct excerpt excerpt);
void odd_rows_seek_ending(odd_rows_array *found, const struct layout *layout, const char *file,
                          byte_array *text, struct excerpt excerpt);

/* Those that hold this line, or NULL. */
const struct odd_rows *odd_rows_find(const odd_rows_array *found, const char *file, size_t line);

/* Appends what they look like, and the option that leaves them out. */
void odd_rows_advise(const struct odd_rows *odd, const struct text_options *options,
                     byte_array *message);

/* Warns of each. */
void odd_rows_report(const odd_rows_array *found, const struct text_options *options);

#endif
