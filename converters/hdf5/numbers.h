/*
 * A dataset of numbers, read in parts on any thread. The library serves one thread at a time, and
 * most of that goes to gzip, so a list's chunks are fetched as they are stored and inflated here.
 */
#ifndef ADIT_HDF5_NUMBERS_H
#define ADIT_HDF5_NUMBERS_H

#include "converters/hdf5/file.h"

struct numbers {
    hid_t dataset;
    hid_t type;
    size_t size;  /* of an element */
    size_t chunk; /* its elements; 0 if the library is to unpack it */
    bool shuffled;
    bool long_integers; /* which a double may not hold */
};

struct numbers numbers_open(hid_t dataset);

/* As dataset_read_rows, for a type of `size` bytes. */
bool numbers_read(const struct numbers *numbers, hid_t type, size_t size, size_t first,
                  size_t count, void *buffer);

#endif
