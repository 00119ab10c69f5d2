/* Opens whatever a tool is given, telling the formats apart by their content. */
#ifndef ADIT_READ_INPUT_H
#define ADIT_READ_INPUT_H

#include "formats/read/delimited/table.h"

/* Reads the files, "-" for standard input, as one run of records. The paths must outlive it. */
struct reader *input_open(char *const *paths, size_t count, const struct text_options *options);

/* The same, but that folders, archives and prose give a table of documents (document_text.h). */
struct reader *input_open_documents(char *const *paths, size_t count,
                                    const struct text_options *options, bool by_lines);

#endif
