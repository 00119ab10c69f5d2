/* Baskets, one a line: numbers between blanks as FIMI has them, or names between punctuation. */
#ifndef ADIT_READ_DELIMITED_BASKETS_H
#define ADIT_READ_DELIMITED_BASKETS_H

#include "formats/read/delimited/table.h"

/* As table_text_open. A basket's name is its line number, which runs on from file to file. */
struct reader *basket_text_open(struct source *first, char *const *paths, size_t count,
                                const struct text_options *options);

#endif
