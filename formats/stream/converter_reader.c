/* Reads what a converter writes. It is whole only if the converter then ends well. */
#include <fcntl.h>
#include <unistd.h>

#include "formats/stream/converter.h"

struct converter_reader {
    struct reader base;
    struct reader *stream;
    struct conversion conversion;
    struct error failure; /* the converter's, which is the cause of any in the stream */
};

struct pipe_source {
    struct source base;
    struct converter_reader *reader;
    int descriptor;
};

static bool fill_from_pipe(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct pipe_source *source = (struct pipe_source *)base;
    struct converter_reader *reader = source->reader;

    if (!file_read(source->descriptor, buffer, size, got))
        return false;
    if (*got || !reader->conversion.process || conversion_wait(&reader->conversion))
        return true;
    reader->failure = *error_latest();
    return false;
}

static void close_pipe(struct source *source)
{
    close(((struct pipe_source *)source)->descriptor);
}

static bool fail_with_cause(const struct converter_reader *reader)
{
    if (reader->failure.kind)
        *error_latest() = reader->failure;
    return false;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct converter_reader *reader = (struct converter_reader *)base;
    struct reader *stream = reader->stream;

    if (!reader_fetch(stream, pending))
        return fail_with_cause(reader);
    base->records = stream->records;
    if ((base->done = stream->done))
        SWAP(struct tail, base->tail, stream->tail);
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    return reader_decode(((const struct converter_reader *)base)->stream, pending);
}

static void close_reader(struct reader *base)
{
    struct converter_reader *reader = (struct converter_reader *)base;

    conversion_stop(&reader->conversion);
    reader_close(reader->stream);
}

static struct source *start(struct converter_reader *reader, const string_array *arguments)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set_errno("%s: cannot create a pipe", reader->conversion.file);
        return NULL;
    }
    file_widen_pipe(ends[0]);
    struct pipe_source *pipe = source_create(sizeof *pipe, NULL);
    struct source *source = &pipe->base;
    source->fill = fill_from_pipe;
    source->close = close_pipe;
    pipe->reader = reader;
    pipe->descriptor = ends[0];

    bool started = conversion_start(&reader->conversion, arguments, STDIN_FILENO, ends[1]);
    close(ends[1]);
    if (started && source_decompress(&source))
        return source;
    source_close(source);
    return NULL;
}

struct reader *converter_reader_open(const struct converter *converter,
                                     const string_array *arguments, const char *file)
{
    struct converter_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->conversion = (struct conversion){.converter = converter, .file = file};
    struct source *source = start(reader, arguments);
    if (source)
        reader->stream =
            stream_reader_open(source, (char *const *)&reader->conversion.file, 1, NULL);
    if (!reader->stream) {
        fail_with_cause(reader);
        reader_close(&reader->base);
        return NULL;
    }
    conversion_relay(&reader->conversion);
    head_copy(&reader->base.head, &reader->stream->head);
    return &reader->base;
}
