/*
 * A reader of libarchive. Its archive_read_open and archive_read_next_header each use an allocation
 * without checking it, so callers use archive_read_open1 and archive_read_next_header2 on these.
 */
#ifndef ADIT_BASE_ARCHIVE_HANDLE_H
#define ADIT_BASE_ARCHIVE_HANDLE_H

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "lib/base/error.h"

struct archive_handle {
    struct archive *archive;
    struct archive_entry *entry;
};

/* `support` is one of the archive_read_support_format functions. Free the handle in any case. */
static inline bool archive_handle_init(struct archive_handle *handle,
                                       int (*support)(struct archive *),
                                       archive_read_callback *read, void *context)
{
    handle->archive = archive_read_new();
    handle->entry = archive_entry_new2(handle->archive);
    return (handle->archive && handle->entry && support(handle->archive) == ARCHIVE_OK &&
            archive_read_set_read_callback(handle->archive, read) == ARCHIVE_OK &&
            archive_read_set_callback_data(handle->archive, context) == ARCHIVE_OK) ||
           fail("out of memory for the archive");
}

/* Just after a call failed. libarchive gives a lack of memory many names, or none. */
static inline bool archive_had_memory(void)
{
    return errno != ENOMEM || fail("out of memory for the archive");
}

static inline void archive_handle_free(struct archive_handle *handle)
{
    archive_entry_free(handle->entry);
    archive_read_free(handle->archive);
}

#endif
