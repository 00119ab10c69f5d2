/* Runs of whole rows of a text table, cut from it in order, for any thread to split into cells. */
#ifndef ADIT_READ_DELIMITED_ROW_BLOCK_H
#define ADIT_READ_DELIMITED_ROW_BLOCK_H

#include "formats/read/delimited/table_bounds.h"

/*
 * Appends rows until `out` has `enough` bytes, and sets `*ended` after the table's last.
 * Where it cuts depends on the text alone. After a failure, `out` has the rows before it.
 */
bool row_block_cut(byte_array *out, size_t enough, const struct table_bounds *bounds,
                   struct scanner *scanner, bool *ended);

/* A scanner over one block. It must not move once it is started. */
struct row_block {
    struct scanner scanner;
    struct source source;
};

/* `lines` is how many came before the text in its file. Line feeds are put after it, uncounted. */
void row_block_start(struct row_block *block, byte_array *text, const struct reread *file,
                     size_t lines);
void row_block_end(struct row_block *block);

#endif
