/*
 * CLUTO's sparse matrices: `ROWS COLUMNS ENTRIES`,
 * and then a line of `COLUMN VALUE` pairs a row.
 */
#ifndef ADIT_READ_CLUTO_H
#define ADIT_READ_CLUTO_H

#include "formats/read/delimited/table.h"

/*
 * Whether it starts as such a matrix and no table could; or with `even`, its first line counts
 * what follows. It fails only if reading does.
 */
bool cluto_recognise(struct source *source, bool even, bool *recognised);

/* As table_text_open, for one file. It gives documents, named from the files beside it. */
struct reader *cluto_text_open(struct source *first, char *const *paths, size_t count);

#endif
