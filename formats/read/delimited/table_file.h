/* The first pass over one file of a delimited table, on all threads. */
#ifndef ADIT_READ_DELIMITED_TABLE_FILE_H
#define ADIT_READ_DELIMITED_TABLE_FILE_H

#include "formats/infer/schema_infer.h"
#include "formats/read/delimited/table_bounds.h"

/* A block of rows, as the first pass found it. */
struct extent {
    size_t bytes;
    size_t lines; /* before it */
    size_t records;
};

struct table_file {
    struct table_bounds bounds;
    struct reread reread; /* from the first record on */
    ARRAY(struct extent) extents;
    bool needs_review;
};

/* Reads the input's current file up to its first record. The input must outlive `file`. */
bool table_file_open(struct table_file *file, struct scanner *scanner, struct input *input);

/* Adds the rest to the stats, and closes the scanner. */
bool table_file_count(struct table_file *file, struct scanner *scanner, struct table_stats *stats);

/* Seeks the lines that are no records, if there may be any. Sets `*miscounted` if it finds some. */
bool table_file_review(struct table_file *file, bool *miscounted);

/* Adds all its records to the stats once more. */
bool table_file_recount(struct table_file *file, struct table_stats *stats);
void table_file_free(struct table_file *file);

#endif
