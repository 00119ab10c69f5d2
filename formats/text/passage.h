/* Runs of whole rows of a text table, cut from it in order, for any thread to split into cells. */
#ifndef ADIT_TEXT_PASSAGE_H
#define ADIT_TEXT_PASSAGE_H

#include "formats/text/layout.h"

/*
 * Appends rows until `out` has `enough` bytes, and sets `*ended` after the table's last.
 * Where it cuts depends on the text alone. After a failure, `out` has the rows before it.
 */
bool passage_cut(byte_array *out, size_t enough, const struct layout *layout,
                 struct scanner *scanner, bool *ended);

/* A scanner over one passage. It must not move once it is started. */
struct passage {
    struct scanner scanner;
    struct source source;
};

/* `lines` is how many came before the text in its file. Its cells suit decimal_parse. */
void passage_start(struct passage *passage, byte_array *text, const struct layout *layout,
                   const char *file, size_t lines);
void passage_end(struct passage *passage);

#endif
