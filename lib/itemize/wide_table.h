/* A table with a row for each basket. Both functions fill an empty buffer. */
#ifndef ADIT_ITEMIZE_WIDE_TABLE_H
#define ADIT_ITEMIZE_WIDE_TABLE_H

#include "lib/itemize/itemize.h"

/* The items are COLUMN=VALUE, or in a one-hot table COLUMN. Sets and sparse vectors give labels. */
bool wide_table_gather(struct basket_buffer *buffer, struct reader *input,
                       const struct itemize_options *options);

/* The items are the members of one set column. */
bool sets_gather(struct basket_buffer *buffer, struct reader *input, size_t column);

#endif
