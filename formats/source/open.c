/* A file as a source, with whatever unpacks it on top. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/source/source.h"

enum {
    MAGIC_SIZE = 512, /* a tar header, the longest */
    MAX_PACKINGS = 4,
};

struct file_source {
    struct source base;
    int descriptor;
    size_t size;
};

static struct stat output;

void source_reserve_for_output(const struct stat *file)
{
    output = *file;
}

static bool fill_from_file(struct source *source, char *buffer, size_t size, size_t *got)
{
    return file_read(((struct file_source *)source)->descriptor, buffer, size, got);
}

static void close_file(struct source *source)
{
    close(((struct file_source *)source)->descriptor);
}

static struct source *open_file(const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        error_set_errno("cannot open");
        return NULL;
    }
    if (S_ISREG(status.st_mode) && status.st_dev == output.st_dev &&
        status.st_ino == output.st_ino) {
        error_set(ERROR_USAGE, "--output would replace this input; write to another name");
        close(descriptor);
        return NULL;
    }
    struct file_source *source = source_create(sizeof *source, NULL);
    source->base.fill = fill_from_file;
    source->base.close = close_file;
    source->base.repeatable = !standard && S_ISREG(status.st_mode);
    source->descriptor = descriptor;
    source->size = (size_t)status.st_size;
    file_widen_pipe(descriptor);
    return &source->base;
}

static bool unpack(struct source **source, bool archives)
{
    for (;;) {
        const struct source *before = *source;
        if (before->packings > MAX_PACKINGS)
            return fail("packed more than %d times over; unpack it first", MAX_PACKINGS);
        if (!source_peek(*source, MAGIC_SIZE) || !source_try_decompress(source) ||
            (archives && *source == before && !source_try_archive(source)))
            return false;
        if (*source == before)
            return true;
    }
}

bool source_decompress(struct source **source)
{
    return unpack(source, false);
}

static struct source *open_unpacked(const char *path, bool archives)
{
    struct source *source = open_file(path);

    if (source && !unpack(&source, archives)) {
        source_close(source);
        return NULL;
    }
    return source;
}

struct source *source_open(const char *path)
{
    return open_unpacked(path, true);
}

struct source *source_open_whole(const char *path)
{
    return open_unpacked(path, false);
}

static bool borrow_file(struct file_source *file)
{
    struct source *source = &file->base;
    int descriptor = dup(file->descriptor);

    if (descriptor < 0)
        return fail_errno("cannot open");
    source->whole = (struct spool){.on_disk = file->size, .descriptor = descriptor};
    source->start = source->buffer.count;
    source->position = file->size;
    source->ended = true;
    return true;
}

static bool spool_rest(struct source *source)
{
    while (source_peek(source, 1)) {
        struct text window = source_window(source);
        if (!window.length)
            return true;
        if (!spool_append(&source->whole, window.at, window.length))
            return false;
        source_consume(source, window.length);
    }
    return false;
}

const struct spool *source_whole(struct source *source)
{
    struct file_source *file = source->fill == fill_from_file ? (struct file_source *)source : NULL;
    bool ok = spool_size(&source->whole) ||
              (file && source->repeatable && file->size ? borrow_file(file) : spool_rest(source));

    return ok ? &source->whole : NULL;
}

const char *source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
