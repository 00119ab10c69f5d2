/* A look at the start of a file that may be a document, or else a table of them. */
#ifndef ADIT_TEXT_PROSE_SAMPLE_H
#define ADIT_TEXT_PROSE_SAMPLE_H

#include "formats/source/source.h"

/*
 * It is a table if it has a column `text`, or if it is `alone` and all its rows are equally wide.
 * This consumes nothing, and fails only if reading does, naming the file.
 */
bool prose_is_table(struct source *source, const char *file, bool alone, bool *table);

#endif
