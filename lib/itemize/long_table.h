/* A table with a line for each item of each basket, or for a list of them, in any order. */
#ifndef ADIT_ITEMIZE_LONG_TABLE_H
#define ADIT_ITEMIZE_LONG_TABLE_H

#include "lib/itemize/itemize.h"
#include "lib/itemize/naming.h"

/* Fills an empty buffer, in order of appearance. Column `names` votes in `naming`, if any. */
bool long_table_gather(struct basket_buffer *buffer, struct naming *naming, struct reader *input,
                       const struct itemize_options *options);

#endif
