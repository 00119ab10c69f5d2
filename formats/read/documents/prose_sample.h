/* A look at the start of a file that may be a document, or else a table of them. */
#ifndef ADIT_READ_DOCUMENTS_PROSE_SAMPLE_H
#define ADIT_READ_DOCUMENTS_PROSE_SAMPLE_H

#include "formats/source/source.h"

/* Whether the first line is `name` and no more. That may be NULL. */
bool prose_is_one_column(const struct source *source, const char *name);

/*
 * It is a table if it has a column `text`, or if it is `alone` and all its rows are equally wide.
 * Such rows get a warning if it is not alone.
 * This consumes nothing, and fails only if reading does, naming the file.
 */
bool prose_is_table(struct source *source, const char *file, bool alone, bool *table);

#endif
