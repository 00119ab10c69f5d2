/* Names for made-up things. */
#ifndef ADIT_SYNTH_LABELS_H
#define ADIT_SYNTH_LABELS_H

#include "formats/record/table.h"

/* The table `name`, of the labels PREFIX1, PREFIX2 and so on. */
struct table *numbered_labels(const char *name, const char *prefix, size_t count);

/* Data columns of floats, called PREFIX1, PREFIX2 and so on. */
void add_numbered_floats(struct schema *schema, const char *prefix, size_t count);

/* A data column whose declared values are PREFIX and a number, from `first` on. */
void add_numbered_nominal(struct schema *schema, const char *name, const char *prefix, size_t first,
                          size_t count);

#endif
