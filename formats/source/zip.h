/* A zip is read by its directory, which comes last and alone says which members are links. */
#ifndef ADIT_SOURCE_ZIP_H
#define ADIT_SOURCE_ZIP_H

#include "formats/source/source.h"
#include "lib/base/archive_handle.h"

/* Where libarchive is in a zip's bytes. */
struct zip_cursor {
    const struct spool *bytes;
    size_t offset;
    size_t taken; /* how many it has been given */
    byte_array block;
};

static inline bool zip_recognise(const struct source *source)
{
    return spool_size(&source->whole) || text_starts_with(source_window(source), "PK\3\4");
}

/* Readies a handle for archive_read_open1. Start a cursor with its bytes, and free its block. */
bool zip_handle_init(struct archive_handle *handle, struct zip_cursor *cursor);

#endif
