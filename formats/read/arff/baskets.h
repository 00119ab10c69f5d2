/* Sparse ARFF as baskets, read in time that follows their items and not their attributes. */
#ifndef ADIT_READ_ARFF_BASKETS_H
#define ADIT_READ_ARFF_BASKETS_H

#include "formats/record/baskets.h"

/* The `read_baskets` of a file that starts with a sparse row. */
bool arff_read_baskets(struct reader *reader, const char *name, const string_array *ignored,
                       struct basket_buffer *buffer);

#endif
