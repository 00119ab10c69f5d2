/* A text file that is read twice. What cannot be opened again, such as a pipe, is spooled. */
#ifndef ADIT_READ_REREAD_H
#define ADIT_READ_REREAD_H

#include "formats/read/scanner.h"

/* Start with a zeroed one and `path`. Free its spool. */
struct reread {
    const char *path;
    bool spooled;
    struct spool spool;
    size_t offset; /* in the file, of the spool's start */
};

/* In the first pass, sees to it that what lies ahead can be read again. */
bool reread_keep(struct reread *file, struct source *source);

/* Starts a closed scanner at that place, or before it. */
bool reread_open(const struct reread *file, struct scanner *scanner, enum encoding encoding);

/* For a second pass that does not find what the first did. It does not name the file. */
static inline bool reread_fail_changed(void)
{
    return fail("it changed while it was being read");
}

#endif
