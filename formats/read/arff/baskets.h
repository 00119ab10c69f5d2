/* Sparse ARFF as baskets, read in time that follows their items and not their attributes. */
#ifndef ADIT_READ_ARFF_ARFF_H
#define ADIT_READ_ARFF_ARFF_H

#include "formats/record/baskets.h"

/* Whether a newly opened reader is one of ARFF, and of such as starts with a sparse row. */
bool arff_is_reader(const struct reader *reader);
bool arff_is_sparse(const struct reader *reader);

/*
 * Reads all of such a one. `name`, which may be NULL, names the baskets; `ignored` give
 * no items.
 */
bool arff_read_baskets(struct reader *reader, const char *name, const string_array *ignored,
                       struct basket_buffer *buffer);

#endif
