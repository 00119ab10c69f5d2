#include "formats/source/source.h"

enum {
    READ_SIZE = 128 * 1024,

    /* Real text packs very well only in long lines, as a sparse matrix has. gzip reaches 1,032. */
    MAX_GROWTH = 4000,
    MAX_SHORT_GROWTH = 400,
    SHORT_LINE = 256,
};

struct spool_source {
    struct source base;
    const struct spool *spool;
    size_t offset;
};

void *source_create(size_t size, struct source *below)
{
    struct source *source = memory_zeroed(1, size);

    source->below = below;
    source->packings = below ? below->packings + 1 : 0;
    source->origin = below ? below->origin : source;
    source->repeatable = below && below->repeatable;
    (void)array_reserve(&source->buffer, 0);
    return source;
}

/* Its start is enough to tell. Bytes that are no text count as short lines. */
static bool has_short_lines(struct text text)
{
    size_t length = MIN(text.length, 4 * KIB);
    size_t ends = 0;

    for (size_t i = 0; i < length; i++)
        ends += text.at[i] == '\n' || text.at[i] == '\r' || !text.at[i];
    return ends * SHORT_LINE > length;
}

/* What memory holds with ease is no bomb, however well it packs. */
static size_t harmless_size(void)
{
    return MAX(128 * MIB, MIN((size_t)memory_limit() / 8, 1024 * MIB));
}

static bool check_growth(const struct source *file, size_t unpacked, size_t limit)
{
    return file->boundless || unpacked / limit <= file->position || unpacked <= harmless_size() ||
           fail("it unpacks to more than the limit of %zu times its size, and past %zu MiB; if it "
                "is no compression bomb, unpack it first, or pipe in the unpacked text",
                limit, harmless_size() / MIB);
}

bool source_count_unpacked(struct source *source, struct text bytes)
{
    struct source *file = source->origin;

    file->unpacked += bytes.length;
    file->unpacked_short += has_short_lines(bytes) ? bytes.length : 0;
    return check_growth(file, file->unpacked_short, MAX_SHORT_GROWTH) &&
           check_growth(file, file->unpacked, MAX_GROWTH);
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->close)
        source->close(source);
    source_close(source->below);
    spool_free(&source->whole);
    array_free(&source->buffer);
    free(source);
}

static bool fill(struct source *source, char *buffer, size_t size, size_t *got)
{
    source->broken = !source->fill(source, buffer, size, got);
    if (source->broken)
        return false;
    source->ended = *got == 0;
    return !source->copy || spool_append(source->copy, buffer, *got);
}

bool source_peek(struct source *source, size_t size)
{
    struct text window = source_window(source);
    byte_array *buffer = &source->buffer;

    if (window.length >= size || source->ended)
        return true;
    memmove(buffer->at, window.at, window.length);
    buffer->count = window.length;
    source->start = 0;
    while (buffer->count < size && !source->ended) {
        /* Filling up what is there spares each small file a larger buffer. */
        size_t room = buffer->count < READ_SIZE / 2 ? READ_SIZE - buffer->count : READ_SIZE;
        size_t wanted = MAX(size - buffer->count, room);
        size_t got;
        if (!fill(source, array_reserve(buffer, wanted + SOURCE_SLACK), wanted, &got))
            return false;
        buffer->count += got;
    }
    return true;
}

bool source_read(struct source *source, char *buffer, size_t size, size_t *got)
{
    struct text window = source_window(source);

    *got = MIN(size, window.length);
    memcpy(buffer, window.at, *got);
    source_consume(source, *got);
    while (*got < size && !source->ended) {
        size_t more;
        if (!fill(source, buffer + *got, size - *got, &more))
            return false;
        *got += more;
        source->position += more;
    }
    return true;
}

bool source_skip(struct source *source, size_t size)
{
    size_t end = source->position + size;

    source->copy = NULL;
    while (!source->ended && source->position < end) {
        source_consume(source, source_window(source).length);
        if (!source_peek(source, 1))
            return false;
    }
    return true;
}

bool source_copy_to(struct source *source, struct spool *spool)
{
    source->copy = spool;
    return spool_append(spool, source_window(source).at, source_window(source).length);
}

static bool fill_from_spool(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct spool_source *source = (struct spool_source *)base;

    *got = MIN(size, spool_size(source->spool) - source->offset);
    source->offset += *got;
    return spool_read(source->spool, source->offset - *got, buffer, *got);
}

struct source *source_of_spool(const struct spool *spool)
{
    struct spool_source *source = source_create(sizeof *source, NULL);

    source->base.fill = fill_from_spool;
    source->spool = spool;
    return &source->base;
}
