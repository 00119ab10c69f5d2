/*
 * The one HDF5 file that the converter reads. Its objects stay open until the program ends, and
 * whatever is wrong with them ends it, with a message that names the file.
 */
#ifndef ADIT_HDF5_FILE_H
#define ADIT_HDF5_FILE_H

#include <hdf5.h>

#include "lib/base/text.h"
#include "lib/cli/converter.h"

/* A dataset, or one member of a dataset of records. */
struct series {
    hid_t dataset;
    const char *member; /* or NULL */
};

/* Gives the root group. */
hid_t file_open(const struct converter_file *file);

/* Ends the program with the latest error, after the file's name. */
__attribute__((noreturn)) void file_refuse(void);
#define require(condition) ((condition) ? (void)0 : file_refuse())

/* The object's path in the file, for a message. It lasts until the next call. */
const char *object_path(hid_t object);

bool object_exists(hid_t group, const char *path);
hid_t object_open(hid_t group, const char *path);

static inline bool object_is_group(hid_t object)
{
    return H5Iget_type(object) == H5I_GROUP;
}

/* Appends the names of its members, in the order of the alphabet. */
void group_list(hid_t group, string_array *names);

/* Appends the attribute's strings, and says whether there is such an attribute. */
bool attribute_strings(hid_t object, const char *name, string_array *strings);

/* Whether it exists. If so, it must hold just `count` numbers. */
bool attribute_integers(hid_t object, const char *name, int64_t *values, size_t count);

/* The object that the attribute refers to, or H5I_INVALID_HID if there is no such attribute. */
hid_t attribute_target(hid_t object, const char *name);

/* Requires a dataset of so many dimensions, one or two. */
void dataset_shape(hid_t dataset, int dimensions, hsize_t *shape);
size_t dataset_length(hid_t dataset);

/*
 * Reads `count` whole rows from `first` on, or so many elements if there is one dimension. This
 * alone returns its failure, as it runs on any thread, though on one at a time.
 */
bool dataset_read_rows(hid_t dataset, hid_t type, size_t first, size_t count, void *buffer);

hid_t series_type(struct series series);

/* All of its elements, as `type`, in memory for the caller to free. */
void *series_read(struct series series, hid_t type);

/* Appends them to a column of strings, in NFC. Where `mask`, if given, is set, they are missing. */
void series_read_strings(struct series series, const int64_t *mask, struct column *column);

#endif
