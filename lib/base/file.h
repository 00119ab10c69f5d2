/* File descriptors, with interrupted and partial transfers taken care of. */
#ifndef ADIT_BASE_FILE_H
#define ADIT_BASE_FILE_H

#include "lib/base/array.h"

/* Reads what is ready, up to `size` bytes. `*got` is 0 only at the end. */
bool file_read(int descriptor, void *buffer, size_t size, size_t *got);
bool file_write(int descriptor, const void *data, size_t size);

/* If it is a pipe, lets it hold a whole batch, so that neighbouring tools rarely wait. */
void file_widen_pipe(int descriptor);

/*
 * Bytes put aside to be read again. A zeroed spool is empty. The latest bytes stay in memory and
 * the rest go to a file in $TMPDIR that has no name, so that nothing can be left behind.
 */
struct spool {
    byte_array recent;
    size_t on_disk;
    int descriptor; /* open once on_disk is not 0 */
    size_t limit;   /* if not 0, its owner can do without it: past this, or on a failure... */
    bool dropped;   /* ...it is emptied for good */
};

static inline size_t spool_size(const struct spool *spool)
{
    return spool->on_disk + spool->recent.count;
}

bool spool_append(struct spool *spool, const void *data, size_t size);

/* Moves all of its bytes to the file. */
bool spool_flush(struct spool *spool);

/* The range must lie within the spool. */
bool spool_read(const struct spool *spool, size_t offset, void *buffer, size_t size);
void spool_free(struct spool *spool);

#endif
