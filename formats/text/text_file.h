/* The first pass over one file of a text table, on all threads. */
#ifndef ADIT_TEXT_TEXT_FILE_H
#define ADIT_TEXT_TEXT_FILE_H

#include "formats/text/reread.h"
#include "formats/text/survey.h"

/* A passage, as the first pass found it. */
struct extent {
    size_t bytes;
    size_t lines; /* before it */
    size_t records;
};

/* Start with a zeroed one and `reread.path`. */
struct text_file {
    struct reread reread;
    struct layout layout;
    ARRAY(struct extent) extents;
};

/* Reads up to the first record. It takes over `prepared`, the file opened, unless that is NULL. */
bool text_file_open(struct text_file *file, struct scanner *scanner, struct source *prepared,
                    const struct text_options *options);

/* Reads the rest, and closes the scanner. */
bool text_file_survey(struct text_file *file, struct scanner *scanner, struct survey *survey);

/* Afterwards, goes back to the first record. */
bool text_file_reopen(const struct text_file *file, struct scanner *scanner);
void text_file_free(struct text_file *file);

#endif
