/*
 * Where a tool's one output goes. A file is written under a temporary name and renamed at the end,
 * so it is either whole or as it was. Links are followed; devices and FIFOs are written directly.
 * From the time it is opened, the file cannot be read as an input.
 */
#ifndef ADIT_CLI_OUTPUT_FILE_H
#define ADIT_CLI_OUTPUT_FILE_H

#include "formats/record/writer.h"

/* NULL and "-" are standard output. */
bool output_file_open(const char *path, struct sink *sink);
bool output_file_commit(void);

/* Removes the temporary file, if there is one. Safe in a signal handler. */
void output_file_discard(void);

#endif
