/* JSON Lines: an object a line, and a column for each key. */
#ifndef ADIT_READ_JSONL_JSONL_H
#define ADIT_READ_JSONL_JSONL_H

#include "formats/read/jsonl/json.h"
#include "formats/read/scanner.h"

/* Nothing is JSON if an option describes a table. This consumes nothing. */
bool json_text_detect(struct source *source, const struct text_options *options,
                      enum json_shape *shape);

/* Fails if the scanner's file, which follows one of another format, is JSON Lines. */
bool json_text_refuse(const struct scanner *scanner, const struct text_options *options);

/* Reads these files as one table. It takes over `first`: paths[0], after encoding_prepare. */
struct reader *json_text_open(struct source *first, char *const *paths, size_t count,
                              const struct text_options *options);

#endif
