/* A batch as the payload of a ROWS chunk. */
#ifndef ADIT_STREAM_ROWS_H
#define ADIT_STREAM_ROWS_H

#include "formats/record/batch.h"

#define ROWS_MAX_RECORDS ((size_t)1 << 20)

/* One for each column of each record, and one for each element of a set or vector. */
#define ROWS_MAX_VALUES ((size_t)1 << 26)

enum set_form { SETS_GAPS, SETS_BITMAPS };

/* Appends the payload. Fails if the batch is over the limits. */
bool rows_encode(const struct batch *batch, byte_array *out);

/* Appends the payload's records to the batch. Nominal codes are not checked. */
bool rows_decode(const byte_array *payload, struct batch *batch);

/* The same, but numbers and texts are all missing in a column whose flag in `used` is false. */
bool rows_decode_used(const byte_array *payload, const byte_array *used, struct batch *batch);

/* How many records the payload claims to hold. */
size_t rows_count(const byte_array *payload);

#endif
