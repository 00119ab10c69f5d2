/* What adit-info says of a stream. */
#ifndef ADIT_WRITE_SUMMARY_H
#define ADIT_WRITE_SUMMARY_H

#include "formats/record/reader.h"

/* The reader must be done. */
void summary_put(byte_array *out, const struct reader *reader);

#endif
