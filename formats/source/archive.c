#include "formats/source/archive.h"

enum { TAR_BLOCK = 512 };

struct member_source {
    struct source base;
    struct unpacker *unpacker;
};

struct sole_source {
    struct source base;
    struct unpacker unpacker;
};

bool archive_recognise(const struct source *source)
{
    struct text start = source_window(source);

    return zip_recognise(source) ||
           (start.length >= TAR_BLOCK &&
            (memcmp(start.at + 257, "ustar", 6) == 0 || memcmp(start.at + 257, "ustar  ", 8) == 0));
}

/* The bytes are empty only at the end. */
static bool take_below(struct unpacker *unpacker, struct text *bytes)
{
    if (!source_peek(unpacker->below, 1))
        return false;
    *bytes = source_window(unpacker->below);
    source_consume(unpacker->below, bytes->length);
    return true;
}

static la_ssize_t read_below(struct archive *archive, void *context, const void **data)
{
    struct unpacker *unpacker = context;
    struct text bytes;

    (void)archive;
    if (!take_below(unpacker, &bytes)) {
        unpacker->below_failed = true;
        return -1;
    }
    *data = bytes.at;
    return (la_ssize_t)bytes.length;
}

/* libarchive may take a failure below it for a cut, so then our own error stands. */
static bool fail_archive(const struct unpacker *unpacker)
{
    const char *cause = archive_error_string(unpacker->handle.archive);

    if (unpacker->below_failed)
        return fail_at("cannot read the archive");
    if (archive_entry_is_encrypted(unpacker->handle.entry))
        return fail("the zip has a password; unpack it first");
    if (cause && strstr(cause, "Unsupported ZIP compression"))
        return fail(
            "the zip is packed by a method that is not read, such as Deflate64; unpack it first");
    return archive_had_memory() &&
           fail(
               "cannot read the archive: %s; if it is cut short or damaged, make or fetch it again",
               cause ? cause : "no cause is given");
}

bool unpacker_open(struct unpacker *unpacker, struct source *below)
{
    struct archive_handle *handle = &unpacker->handle;

    *unpacker = (struct unpacker){.below = below};
    bool ready =
        zip_recognise(below)
            ? (unpacker->zip.bytes = source_whole(below)) && zip_handle_init(handle, &unpacker->zip)
            : archive_handle_init(handle, archive_read_support_format_tar, read_below, unpacker);
    return ready && (archive_read_open1(handle->archive) == ARCHIVE_OK || fail_archive(unpacker));
}

/* libarchive takes a cut between members for the end, which is a block of zeros. */
static bool tar_is_whole(struct archive *archive)
{
    return archive_filter_bytes(archive, 0) - archive_read_header_position(archive) >= TAR_BLOCK;
}

/* Whatever compressed the archive has its checksum at the very end. */
static bool finish(struct unpacker *unpacker)
{
    struct text rest;

    unpacker->ended = true;
    do {
        if (!take_below(unpacker, &rest))
            return false;
    } while (rest.length);
    return unpacker->zip.bytes || tar_is_whole(unpacker->handle.archive) ||
           fail("the archive is cut short or damaged; make or fetch it again");
}

static bool read_member(struct unpacker *unpacker, char *buffer, size_t size, size_t *got)
{
    la_ssize_t count = archive_read_data(unpacker->handle.archive, buffer, size);

    *got = count < 0 ? 0 : (size_t)count;
    return (count >= 0 || fail_archive(unpacker)) &&
           (!unpacker->packed ||
            source_count_unpacked(unpacker->below, (struct text){buffer, *got}));
}

bool unpacker_next(struct unpacker *unpacker)
{
    struct archive_entry *entry = unpacker->handle.entry;

    do {
        locale_t before = uselocale(text_utf8_locale());
        int status = archive_read_next_header2(unpacker->handle.archive, entry);
        bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        unpacker->path = found ? archive_entry_pathname(entry) : NULL;
        uselocale(before);
        if (!found)
            return status == ARCHIVE_EOF ? finish(unpacker) : fail_archive(unpacker);
        unpacker->entries++;
    } while (archive_entry_filetype(entry) == AE_IFDIR);
    unpacker->regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
    unpacker->packed = unpacker->zip.bytes || archive_entry_sparse_count(entry);
    return !unpacker->path || strcmp(unpacker->path, "[Content_Types].xml") != 0 ||
           fail("this is an Office document; give a workbook apart from other documents, "
                "and save any other as plain text");
}

static bool fill_from_member(struct source *base, char *buffer, size_t size, size_t *got)
{
    return read_member(((struct member_source *)base)->unpacker, buffer, size, got);
}

struct source *unpacker_member(struct unpacker *unpacker)
{
    struct member_source *self = source_create(sizeof *self, NULL);

    self->base.fill = fill_from_member;
    self->base.origin = unpacker->below->origin;
    self->unpacker = unpacker;
    return &self->base;
}

void unpacker_close(struct unpacker *unpacker)
{
    archive_handle_free(&unpacker->handle);
    array_free(&unpacker->zip.block);
    *unpacker = (struct unpacker){0};
}

/* What Finder adds to the archives it makes. */
static bool is_finder_file(const char *path)
{
    if (!path)
        return false;
    const char *slash = strrchr(path, '/');
    struct text name = text_of(slash ? slash + 1 : path);
    return strstr(path, "__MACOSX/") || text_is(name, ".DS_Store") || text_starts_with(name, "._");
}

static bool next_file(struct unpacker *unpacker)
{
    do {
        if (!unpacker_next(unpacker))
            return false;
    } while (!unpacker->ended && (!unpacker->regular || is_finder_file(unpacker->path)));
    return true;
}

static bool fill_from_sole(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct unpacker *unpacker = &((struct sole_source *)base)->unpacker;

    if (!read_member(unpacker, buffer, size, got) || (!*got && !next_file(unpacker)))
        return false;
    return *got || unpacker->ended ||
           fail(
               "the archive holds several files; unpack it and name the ones to read, or make vectors of its documents with vectorize");
}

static void close_sole(struct source *base)
{
    unpacker_close(&((struct sole_source *)base)->unpacker);
}

bool source_try_archive(struct source **source)
{
    if (!archive_recognise(*source))
        return true;
    struct sole_source *self = source_create(sizeof *self, *source);
    self->base.fill = fill_from_sole;
    self->base.close = close_sole;
    *source = &self->base;
    return unpacker_open(&self->unpacker, self->base.below) && next_file(&self->unpacker) &&
           (!self->unpacker.ended || fail("the archive holds no file"));
}
