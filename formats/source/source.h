/*
 * A buffered run of bytes. Sources stack: a file, then whatever unpacks it, each told by its magic
 * bytes. Their errors do not name the file; the reader on top does that.
 */
#ifndef ADIT_SOURCE_SOURCE_H
#define ADIT_SOURCE_SOURCE_H

#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/base/text.h"

/* So many bytes are readable past a window that is not empty, for parsers that take whole words. */
enum { SOURCE_SLACK = 16 };

/* Each kind of source embeds this as its first member. */
struct source {
    struct source *below;
    size_t packings; /* how many sources are below */
    byte_array buffer;
    size_t start;    /* of the unread part of the buffer */
    size_t position; /* bytes consumed so far */
    bool ended;      /* nothing follows what is buffered */
    bool broken;     /* by a failure, and not to be read again */
    bool decoded;    /* it is text in UTF-8 (formats/source/encoding.h) */
    bool repeatable; /* opening the same path again gives the same bytes */
    struct spool *copy;
    struct spool whole; /* see source_whole */

    /* What is unpacked, at any depth, is counted in the source of the file that it comes from. */
    struct source *origin;
    size_t unpacked;
    size_t unpacked_short; /* in short lines */
    bool boundless;

    /* Gives up to `size` bytes; 0 only at the end, once all checks have passed. */
    bool (*fill)(struct source *source, char *buffer, size_t size, size_t *got);
    void (*close)(struct source *source);
};

/* Opens a file, or standard input for "-", and unpacks it as often as it was packed. */
struct source *source_open(const char *path);

/* These only decompress, and leave an archive whole, for formats/source/archive.h. */
struct source *source_open_whole(const char *path);
bool source_decompress(struct source **source);

/*
 * Consumes an unread source, and gives its bytes for reading in any order, until it is closed; or
 * NULL. A file is read where it lies. A second call gives the same.
 */
const struct spool *source_whole(struct source *source);

/* From now on this file, by whatever name or link, cannot be opened as a source. */
void source_reserve_for_output(const struct stat *file);

/* What messages call the file at `path`. */
const char *source_name(const char *path);

/* For the kinds of source: `size` zeroed bytes that start with a source on top of `below`. */
void *source_create(size_t size, struct source *below);

/* For those that unpack: fails once the file has grown as only a compression bomb does. */
bool source_count_unpacked(struct source *source, struct text bytes);

/* Lifts that limit. A record stream of equal values packs as well as any bomb, and must be read. */
static inline void source_allow_any_growth(struct source *source)
{
    source->origin->boundless = true;
}

/* Reads on for about `size` bytes or to the end, only for the checks. It ends any copying. */
bool source_skip(struct source *source, size_t size);

/* Closes the whole stack, which may be NULL. */
void source_close(struct source *source);

/* The bytes that are buffered and unread. They stay where they are until the next peek. */
static inline struct text source_window(const struct source *source)
{
    return (struct text){source->buffer.at + source->start, source->buffer.count - source->start};
}

/* Widens the window to `size` bytes or more, unless the source ends first. */
bool source_peek(struct source *source, size_t size);

/* Consumes bytes of the window. */
static inline void source_consume(struct source *source, size_t size)
{
    source->start += size;
    source->position += size;
}

/* `*got` is under `size` only at the end. */
bool source_read(struct source *source, char *buffer, size_t size, size_t *got);

/* From now on also appends every byte to `spool`, starting with the window. */
bool source_copy_to(struct source *source, struct spool *spool);
struct source *source_of_spool(const struct spool *spool);

/* If the window starts like something they unpack, these put themselves on top of `*source`. */
bool source_try_decompress(struct source **source);
bool source_try_archive(struct source **source); /* of one file */

#endif
