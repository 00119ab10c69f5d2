/* The files in a zip or tar archive, read in place, one after another. */
#ifndef ADIT_SOURCE_ARCHIVE_H
#define ADIT_SOURCE_ARCHIVE_H

#include "formats/source/zip.h"

struct unpacker {
    struct archive_handle handle;
    struct source *below;
    bool below_failed;
    struct zip_cursor zip; /* has no bytes for a tar */
    size_t entries;        /* so far, folders too */

    /* The member, valid until the next. */
    const char *path; /* NULL if the locale cannot spell it */
    bool regular;     /* and not a link or a device */
    bool packed;      /* in a zip, or as a sparse file in a tar */
    bool ended;       /* there is none, and the archive is whole */
};

bool archive_recognise(const struct source *source);

/* It borrows `below`, which archive_recognise has accepted. Close it in any case. */
bool unpacker_open(struct unpacker *unpacker, struct source *below);

/* Moves on to the next member that is no folder. */
bool unpacker_next(struct unpacker *unpacker);

/* The member's bytes. Close the source before moving on. */
struct source *unpacker_member(struct unpacker *unpacker);
void unpacker_close(struct unpacker *unpacker);

#endif
