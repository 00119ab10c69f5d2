#include "formats/source/zip.h"

#define BLOCK (64 * KIB)

static la_ssize_t read_zip(struct archive *archive, void *context, const void **data)
{
    struct zip_cursor *cursor = context;
    size_t size = MIN(BLOCK, spool_size(cursor->bytes) - cursor->offset);

    if (!spool_read(cursor->bytes, cursor->offset, array_resize(&cursor->block, size), size)) {
        archive_set_error(archive, EIO, "%s", error_latest()->message);
        return -1;
    }
    cursor->offset += size;
    cursor->taken += size;
    *data = cursor->block.at;
    return (la_ssize_t)size;
}

static la_int64_t seek_zip(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    struct zip_cursor *cursor = context;
    size_t size = spool_size(cursor->bytes);
    la_int64_t base = (la_int64_t)(whence == SEEK_END   ? size
                                   : whence == SEEK_CUR ? cursor->offset
                                                        : 0);

    (void)archive;
    if (offset < -base || offset > (la_int64_t)size - base)
        return ARCHIVE_FATAL;
    cursor->offset = (size_t)(base + offset);
    return base + offset;
}

bool zip_handle_init(struct archive_handle *handle, struct zip_cursor *cursor)
{
    if (!archive_handle_init(handle, archive_read_support_format_zip_seekable, read_zip, cursor))
        return false;
    archive_read_set_seek_callback(handle->archive, seek_zip);
    return true;
}
