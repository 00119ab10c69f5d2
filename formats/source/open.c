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
};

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
    struct file_source *source = source_create(sizeof *source, NULL);
    source->base.fill = fill_from_file;
    source->base.close = close_file;
    source->base.repeatable = !standard && S_ISREG(status.st_mode);
    source->descriptor = descriptor;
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

const char *source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
