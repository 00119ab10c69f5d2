/* Parses the rows of C4.5's STEM.data and STEM.test. */
#ifndef ADIT_READ_C45_ROWS_H
#define ADIT_READ_C45_ROWS_H

#include "formats/read/c45/tokens.h"
#include "formats/record/batch.h"

/* Fills a batch of c45_names_read's schema, numbering from `origin`. Errors name their place. */
bool c45_rows_parse(struct c45_scanner *scanner, struct batch *batch, size_t origin);

#endif
