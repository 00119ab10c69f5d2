/* The one file in a zip or tar archive, read in place. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "formats/source/source.h"

struct archive_source {
    struct source base;
    struct archive *archive;
};

static la_ssize_t read_below(struct archive *archive, void *context, const void **data)
{
    struct source *below = context;

    if (!source_peek(below, 1)) {
        archive_set_error(archive, EIO, "%s", error_latest()->message);
        return -1;
    }
    struct text window = source_window(below);
    source_consume(below, window.length);
    *data = window.at;
    return (la_ssize_t)window.length;
}

static bool fail_archive(const struct archive_source *self)
{
    const char *cause = archive_error_string(self->archive);

    return fail("cannot read the archive: %s", cause ? cause : "it is damaged");
}

/* What Finder adds to the archives it makes. A name that the locale cannot spell is NULL. */
static bool is_litter(const char *path)
{
    if (!path)
        return false;
    const char *slash = strrchr(path, '/');
    struct text name = text_of(slash ? slash + 1 : path);
    return strstr(path, "__MACOSX/") || text_is(name, ".DS_Store") || text_starts_with(name, "._");
}

static bool next_file(struct archive_source *self, bool *found)
{
    for (;;) {
        struct archive_entry *entry;
        locale_t before = uselocale(text_utf8_locale());
        int status = archive_read_next_header(self->archive, &entry);
        *found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        const char *path = *found ? archive_entry_pathname(entry) : NULL;
        uselocale(before);
        if (!*found)
            return status == ARCHIVE_EOF || fail_archive(self);
        if (path && text_is(text_of(path), "[Content_Types].xml"))
            return fail("this is an Office document; save the sheet as CSV");
        if (archive_entry_filetype(entry) == AE_IFREG && !is_litter(path))
            return true;
    }
}

/* Whatever compressed the archive has its checksum at the very end. */
static bool finish(struct archive_source *self)
{
    struct source *below = self->base.below;
    bool another;

    if (!next_file(self, &another))
        return false;
    if (another)
        return fail("the archive holds several files; unpack it and name the ones to read");
    while (!below->ended) {
        source_consume(below, source_window(below).length);
        if (!source_peek(below, 1))
            return false;
    }
    return true;
}

static bool fill(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct archive_source *self = (struct archive_source *)base;
    la_ssize_t count = archive_read_data(self->archive, buffer, size);

    *got = count < 0 ? 0 : (size_t)count;
    if (count < 0)
        return fail_archive(self);
    return count || finish(self);
}

static void close_archive(struct source *base)
{
    archive_read_free(((struct archive_source *)base)->archive);
}

bool source_try_archive(struct source **source)
{
    struct text start = source_window(*source);
    bool zip = text_starts_with(start, "PK\3\4");
    bool tar = start.length >= 512 && (memcmp(start.at + 257, "ustar", 6) == 0 ||
                                       memcmp(start.at + 257, "ustar  ", 8) == 0);
    bool found;

    if (!zip && !tar)
        return true;
    struct archive_source *self = source_create(sizeof *self, *source);
    self->base.fill = fill;
    self->base.close = close_archive;
    *source = &self->base;
    if (!(self->archive = archive_read_new()))
        return fail("out of memory for the archive");
    if (zip)
        archive_read_support_format_zip_streamable(self->archive);
    else
        archive_read_support_format_tar(self->archive);
    if (archive_read_open(self->archive, self->base.below, NULL, read_below, NULL) != ARCHIVE_OK)
        return fail_archive(self);
    return next_file(self, &found) && (found || fail("the archive holds no file"));
}
