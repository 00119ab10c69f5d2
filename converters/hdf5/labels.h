/* The names and annotations of genes or of cells, as a table with a record for each. */
#ifndef ADIT_HDF5_LABELS_H
#define ADIT_HDF5_LABELS_H

#include "converters/hdf5/file.h"

/* A table of `count` records, which has no columns yet. The first that it gets holds the names. */
struct table *labels_create(const char *name, size_t count);

/* Adds a list of text or numbers, or one of AnnData's categorical or nullable ones. */
void labels_add(struct table *labels, const char *name, hid_t list);

/* Adds a list of text as a nominal. */
void labels_add_nominal(struct table *labels, const char *name, hid_t list);

/* Adds the index and the columns of one of AnnData's data frames, such as "obs". */
void labels_add_frame(struct table *labels, hid_t root, const char *path);

#endif
