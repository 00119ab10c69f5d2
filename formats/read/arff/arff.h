/* ARFF files as records. */
#ifndef ADIT_READ_ARFF_ARFF_H
#define ADIT_READ_ARFF_ARFF_H

#include "formats/read/arff/parser.h"

/* As table_text_open. It gives baskets only if the options ask and the first row is sparse. */
struct reader *arff_text_open(struct source *first, char *const *paths, size_t count,
                              const struct text_options *options);

/* Reads the rows that are left, in time that follows their items and not their attributes. */
struct reader *arff_read_baskets(struct arff *arff);

#endif
