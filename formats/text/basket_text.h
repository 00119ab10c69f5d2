/* Baskets, one a line: numbers between blanks as FIMI has them, or names between punctuation. */
#ifndef ADIT_TEXT_BASKET_TEXT_H
#define ADIT_TEXT_BASKET_TEXT_H

#include "formats/text/table_text.h"

/* As table_text_open. A basket's name is its line number, which runs on from file to file. */
struct reader *basket_text_open(struct source *first, char *const *paths, size_t count,
                                const struct text_options *options);

#endif
