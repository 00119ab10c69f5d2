/* JSON Lines: an object a line, and a column for each key. */
#ifndef ADIT_TEXT_JSON_TEXT_H
#define ADIT_TEXT_JSON_TEXT_H

#include "formats/text/table_text.h"

/* Reads these files as one table. It takes over `first`: paths[0], after encoding_prepare. */
struct reader *json_text_open(struct source *first, char *const *paths, size_t count,
                              const struct text_options *options);

#endif
