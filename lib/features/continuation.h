/* The rows that follow a table, in which evenly spaced dates and numbers go on. */
#ifndef ADIT_FEATURES_CONTINUATION_H
#define ADIT_FEATURES_CONTINUATION_H

#include "formats/record/flow.h"

/* The schema must outlive it. The column of the target's name, if there is one, never goes on. */
struct continuation *continuation_create(const struct schema *schema, const char *target);

/* Keeps the last rows, so it must get the batches in order. */
flow_function continuation_add;

/* So many more rows, whose other cells are missing. Warns if no column of dates can go on. */
struct table *continuation_table(const struct continuation *self, size_t count);

/* It may be NULL. */
void continuation_free(struct continuation *self);

#endif
