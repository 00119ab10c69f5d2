/* What a GEO file says of its samples above its table: a DataSet's subsets, or characteristics. */
#ifndef ADIT_READ_DELIMITED_GEO_SAMPLES_H
#define ADIT_READ_DELIMITED_GEO_SAMPLES_H

#include "formats/read/format.h"

/*
 * Looks ahead in the current file, and consumes nothing. `*table` gets a record for each sample
 * that is described, with its name and then its annotations; or NULL if there is none.
 */
bool geo_samples_peek(const struct input *input, struct table **table);

#endif
