#include "lib/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define SPOOL_MEMORY (16 * MIB)

/* Once a spool has a file, a piece of this size is not worth gathering in memory. */
#define LARGE_PIECE (32 * KIB)

bool file_read(int descriptor, void *buffer, size_t size, size_t *got)
{
    ssize_t count;

    do
        count = read(descriptor, buffer, size);
    while (count < 0 && errno == EINTR);
    *got = count < 0 ? 0 : (size_t)count;
    return count >= 0 || fail_errno("cannot read");
}

bool file_write(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return fail_errno("cannot write");
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

void file_widen_pipe(int descriptor)
{
    fcntl(descriptor, F_SETPIPE_SZ, (int)MIB);
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : "/tmp";
}

static bool create_unlinked(int *descriptor)
{
    byte_array path = {0};

    bytes_printf(&path, "%s/adit-XXXXXX", temporary_folder());
    *descriptor = mkstemp(path.at);
    bool ok = *descriptor >= 0 || fail_errno("cannot create");
    if (ok)
        unlink(path.at);
    array_free(&path);
    return ok;
}

static bool write_out(struct spool *spool, const void *data, size_t size)
{
    if (!size)
        return true;
    bool created = spool->on_disk || create_unlinked(&spool->descriptor);
    if (created && file_write(spool->descriptor, data, size)) {
        spool->on_disk += size;
        return true;
    }
    if (created && !spool->on_disk)
        close(spool->descriptor);
    return fail("a temporary file in %s: %s; set TMPDIR to a folder with room", temporary_folder(),
                error_latest()->message);
}

bool spool_flush(struct spool *spool)
{
    if (!write_out(spool, spool->recent.at, spool->recent.count))
        return false;
    spool->recent.count = 0;
    return true;
}

static bool append(struct spool *spool, const void *data, size_t size)
{
    if (spool->on_disk && size >= LARGE_PIECE)
        return spool_flush(spool) && write_out(spool, data, size);
    if (spool->recent.count + size > SPOOL_MEMORY && !spool_flush(spool))
        return false;
    bytes_put(&spool->recent, data, size);
    return true;
}

bool spool_append(struct spool *spool, const void *data, size_t size)
{
    if (!spool->limit)
        return append(spool, data, size);
    if (!spool->dropped &&
        (spool_size(spool) + size > spool->limit || !append(spool, data, size))) {
        spool_free(spool);
        spool->dropped = true;
    }
    return true;
}

bool spool_read(const struct spool *spool, size_t offset, void *buffer, size_t size)
{
    char *at = buffer;

    while (size && offset < spool->on_disk) {
        ssize_t count = pread(spool->descriptor, at, size, (off_t)offset);
        if (count <= 0)
            return fail_errno("a temporary file in %s: cannot read", temporary_folder());
        at += count;
        offset += (size_t)count;
        size -= (size_t)count;
    }
    if (size)
        memcpy(at, spool->recent.at + (offset - spool->on_disk), size);
    return true;
}

void spool_free(struct spool *spool)
{
    if (spool->on_disk)
        close(spool->descriptor);
    array_free(&spool->recent);
    spool->on_disk = 0;
}
