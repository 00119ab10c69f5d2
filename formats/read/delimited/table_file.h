/* The first pass over one file of a text table, on all threads. */
#ifndef ADIT_READ_DELIMITED_TABLE_FILE_H
#define ADIT_READ_DELIMITED_TABLE_FILE_H

#include "formats/infer/schema_infer.h"
#include "formats/read/reread.h"

/* A block, as the first pass found it. */
struct extent {
    size_t bytes;
    size_t lines; /* before it */
    size_t records;
};

/* Start with a zeroed one and `reread.path`. */
struct table_file {
    struct reread reread;
    struct table_bounds bounds;
    ARRAY(struct extent) extents;
};

/* Reads up to the first record. It takes over `prepared`, the file opened, unless that is NULL. */
bool table_file_open(struct table_file *file, struct scanner *scanner, struct source *prepared,
                     const struct text_options *options);

/* Reads the rest, and closes the scanner. */
bool table_file_survey(struct table_file *file, struct scanner *scanner, struct survey *survey);

/* Afterwards, goes back to the first record. */
bool table_file_reopen(const struct table_file *file, struct scanner *scanner);
void table_file_free(struct table_file *file);

#endif
