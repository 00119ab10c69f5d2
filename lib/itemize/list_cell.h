/* A cell that holds a whole list of items, as in "milk,bread". */
#ifndef ADIT_ITEMIZE_LIST_CELL_H
#define ADIT_ITEMIZE_LIST_CELL_H

#include "lib/base/dictionary.h"

/* The list without the apostrophe that keeps a spreadsheet from taking it for a formula. */
struct text list_of_cell(struct text cell);

/* Takes the next item, which may be empty. A backslash protects a separator or a backslash. */
struct text list_take(struct text *rest, char separator, byte_array *room);

/* Warns if a column's distinct cells look like lists. `alone`: most are all that a basket has. */
void lists_report(const char *column, const struct dictionary *cells, bool alone);

#endif
