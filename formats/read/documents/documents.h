/* Files of prose, in folders and archives or on their own, as a table of name, label and text. */
#ifndef ADIT_READ_DOCUMENTS_DOCUMENTS_H
#define ADIT_READ_DOCUMENTS_DOCUMENTS_H

#include "formats/read/delimited/table.h"

/* A document is a file, a story of Reuters-21578, or else a line. `first` is as for walk_start. */
struct reader *document_text_open(struct source *first, char *const *paths, size_t count,
                                  bool by_lines);

#endif
