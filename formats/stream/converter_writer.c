/* Feeds a converter, which writes the output. That is whole only if the converter ends well. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/stream/converter.h"

struct converter_writer {
    struct writer base;
    struct writer *stream;
    struct piece_list completed;
    struct conversion conversion;
    int pipe; /* or -1 */
};

/* A converter whose own pipe was closed ends the tool as quietly as it ended itself. */
static bool end_conversion(struct converter_writer *writer)
{
    const int *status = &writer->conversion.status;

    close(writer->pipe);
    writer->pipe = -1;
    bool ok = conversion_wait(&writer->conversion);
    signal(SIGPIPE, SIG_DFL);
    if (WIFSIGNALED(*status) && WTERMSIG(*status) == SIGPIPE)
        raise(SIGPIPE);
    return ok;
}

/* If the converter has gone, its failure is the cause of the stream's. */
static bool fail_with_cause(struct converter_writer *writer)
{
    if (poll(&(struct pollfd){.fd = writer->pipe}, 1, 0) > 0)
        end_conversion(writer);
    return false;
}

/* The stream is written here, and not from the piece's bytes, so that its failures are seen. */
static bool admit(struct writer *base, struct piece *piece)
{
    struct converter_writer *writer = (struct converter_writer *)base;

    return (writer_admit(writer->stream, &piece->batch, &writer->completed) &&
            writer_render(writer->stream, &writer->completed) &&
            writer_emit(writer->stream, &writer->completed)) ||
           fail_with_cause(writer);
}

static bool finish(struct writer *base, const struct tail *tail)
{
    struct converter_writer *writer = (struct converter_writer *)base;

    return writer_finish(writer->stream, tail) ? end_conversion(writer) : fail_with_cause(writer);
}

static void close_writer(struct writer *base)
{
    struct converter_writer *writer = (struct converter_writer *)base;

    conversion_stop(&writer->conversion);
    if (writer->pipe >= 0)
        close(writer->pipe);
    piece_list_free(&writer->completed);
    writer_close(writer->stream);
}

static bool start(struct converter_writer *writer, const string_array *options, struct sink sink)
{
    char *const last[] = {"--write", "--", (char *)sink.name, "-"};
    string_array arguments = {0};
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno("%s: cannot create a pipe", sink.name);
    file_widen_pipe(writer->pipe = ends[1]);
    array_append(&arguments, options->at, options->count);
    array_append(&arguments, last, COUNT_OF(last));
    bool ok = conversion_start(&writer->conversion, &arguments, ends[0], sink.descriptor);
    close(ends[0]);
    array_free(&arguments);
    return ok;
}

struct writer *converter_writer_open(const struct converter *converter, const string_array *options,
                                     struct sink sink, const struct head *head)
{
    struct converter_writer *writer = memory_zeroed(1, sizeof *writer);

    writer->base =
        (struct writer){.sink = sink, .admit = admit, .finish = finish, .close = close_writer};
    writer->conversion = (struct conversion){.converter = converter, .file = sink.name};
    writer->pipe = -1;
    writer_begin(&writer->base, &head->schema);
    if (start(writer, options, sink)) {
        signal(SIGPIPE, SIG_IGN);
        writer->stream = stream_writer_open_plain((struct sink){writer->pipe, sink.name}, head);
        if (writer->stream)
            return &writer->base;
        fail_with_cause(writer);
    }
    writer_close(&writer->base);
    return NULL;
}
