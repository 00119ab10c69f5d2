/* A user's table of probes and their genes, or of samples and their annotations. */
#ifndef ADIT_ENRICH_LOOKUP_TABLE_H
#define ADIT_ENRICH_LOOKUP_TABLE_H

#include "formats/read/input.h"

/* Fails if it has no records, or only one column. */
struct table *lookup_table_read(const char *path, const struct read_options *options);

/* A number or a text, as text, which may lie in `digits`. Anything else is empty. */
struct text lookup_table_cell(const struct table *table, size_t column, size_t row,
                              byte_array *digits);

/* The column, other than `taken`, that has the most of these names. The first wins a tie. */
size_t lookup_table_find_column(const struct table *table, const struct dictionary *names,
                                size_t taken);

/* Adds to a table of labels what a record of another is called. */
void table_copy_label(struct table *labels, const struct table *from, size_t row);

#endif
