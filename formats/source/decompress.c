/*
 * zstd, gzip, bzip2 and xz, each through its own library: libarchive's filters skip gzip's CRC and
 * stop in silence at a damaged later member. Here input may end only where a member does.
 */
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "formats/source/source.h"

/* One call's input and output. The codec advances both. */
struct transfer {
    struct text in;
    char *out;
    size_t room;
};

/* isal_inflate loses its place in a header that comes in pieces, so headers are read apart. */
struct gzip_member {
    struct isal_gzip_header header;
    bool in_data;
    bool has_output;
    struct inflate_state state;
    uint8_t extra[UINT16_MAX];
};

struct decompressor {
    struct source base;
    const struct codec *codec;
    bool between_members;
    bool check_due; /* the member's data is out, and its checksum is not yet in */
    bool more_due;  /* bgzip ends a file with an empty member, and the latest was not */
    union {
        ZSTD_DCtx *zstd;
        struct gzip_member *gzip;
        bz_stream bzip2;
        lzma_stream xz;
    };
};

struct codec {
    const char *name;
    bool (*recognise)(struct text start);
    bool (*begin)(struct decompressor *self);
    bool (*step)(struct decompressor *self, struct transfer *transfer);
    void (*end)(struct decompressor *self);
};

static void advance(struct transfer *transfer, size_t input_left, size_t room_left)
{
    transfer->in.at += transfer->in.length - input_left;
    transfer->in.length = input_left;
    transfer->out += transfer->room - room_left;
    transfer->room = room_left;
}

static bool fail_damaged(const struct decompressor *self, const char *cause)
{
    return fail("damaged %s data: %s; make or fetch it again", self->codec->name, cause);
}

static bool fail_memory(const struct decompressor *self)
{
    return fail("out of memory for unpacking %s", self->codec->name);
}

/* A frame, a skippable frame, or what a cut left of a frame's magic number. */
static bool zstd_recognise(struct text start)
{
    return (start.length && memcmp(start.at, "\x28\xb5\x2f\xfd", MIN(start.length, 4)) == 0) ||
           (start.length >= 4 && (*start.at & 0xf0) == 0x50 &&
            memcmp(start.at + 1, "\x2a\x4d\x18", 3) == 0);
}

static bool zstd_begin(struct decompressor *self)
{
    return (self->zstd = ZSTD_createDCtx());
}

static bool zstd_step(struct decompressor *self, struct transfer *transfer)
{
    ZSTD_inBuffer in = {transfer->in.at, transfer->in.length, 0};
    ZSTD_outBuffer out = {transfer->out, transfer->room, 0};
    size_t wanted = ZSTD_decompressStream(self->zstd, &out, &in);

    advance(transfer, in.size - in.pos, out.size - out.pos);
    self->between_members = wanted == 0;
    self->check_due = wanted > 0 && wanted <= 4 && in.pos == in.size;
    if (ZSTD_getErrorCode(wanted) == ZSTD_error_frameParameter_windowTooLarge)
        return fail(
            "its window is over the limit of 128 MiB; if it is not damaged, unpack it first");
    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation)
        return fail_memory(self);
    return !ZSTD_isError(wanted) || fail_damaged(self, ZSTD_getErrorName(wanted));
}

static void zstd_end(struct decompressor *self)
{
    ZSTD_freeDCtx(self->zstd);
}

static bool gzip_recognise(struct text start)
{
    return text_starts_with(start, "\x1f\x8b");
}

static void gzip_await_member(struct gzip_member *member)
{
    member->header =
        (struct isal_gzip_header){.extra = member->extra, .extra_buf_len = sizeof member->extra};
    member->in_data = member->has_output = false;
    isal_inflate_init(&member->state);
    member->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
}

static bool gzip_begin(struct decompressor *self)
{
    gzip_await_member(self->gzip = memory_resize(NULL, 1, sizeof *self->gzip));
    return true;
}

static int gzip_read_header(struct gzip_member *member)
{
    enum { RESERVED_FLAGS = 0xe0 };
    int status = isal_read_gzip_header(&member->state, &member->header);

    member->in_data = status == ISAL_DECOMP_OK;
    return member->in_data && member->header.flags & RESERVED_FLAGS ? ISAL_INVALID_WRAPPER : status;
}

static bool gzip_step(struct decompressor *self, struct transfer *transfer)
{
    struct gzip_member *member = self->gzip;
    struct inflate_state *state = &member->state;
    bool in_data = member->in_data;

    /* Tape-minded programs pad the last member with zeros. */
    if (self->between_members && !*transfer->in.at) {
        advance(transfer, transfer->in.length - 1, transfer->room);
        return true;
    }
    if (self->between_members && !text_starts_with(transfer->in, "\x1f"))
        return fail_damaged(self, "what follows its end is not gzip");
    state->next_in = (uint8_t *)transfer->in.at;
    state->avail_in = (uint32_t)transfer->in.length;
    state->next_out = (uint8_t *)transfer->out;
    state->avail_out = (uint32_t)transfer->room;
    int status = in_data ? isal_inflate(state) : gzip_read_header(member);
    if (status < 0) /* and then its counts may be out of range */
        return fail_damaged(self, !in_data                            ? "a header is not valid"
                                  : status == ISAL_INCORRECT_CHECKSUM ? "its checksum differs"
                                                                      : "a block is not valid");
    member->has_output |= state->avail_out < transfer->room;
    advance(transfer, state->avail_in, state->avail_out);
    self->between_members = state->block_state == ISAL_BLOCK_FINISH;
    if (self->between_members) {
        struct text extra = {(const char *)member->extra, member->header.extra_len};
        self->more_due = member->has_output && text_starts_with(extra, "BC");
        gzip_await_member(member);
    }
    return true;
}

static void gzip_end(struct decompressor *self)
{
    free(self->gzip);
}

static bool bzip2_recognise(struct text start)
{
    return start.length >= 10 && text_starts_with(start, "BZh") &&
           (memcmp(start.at + 4, "1AY&SY", 6) == 0 || memcmp(start.at + 4, "\x17rE8P\x90", 6) == 0);
}

static bool bzip2_begin(struct decompressor *self)
{
    return BZ2_bzDecompressInit(&self->bzip2, 0, 0) == BZ_OK;
}

static void bzip2_end(struct decompressor *self)
{
    BZ2_bzDecompressEnd(&self->bzip2);
}

static bool bzip2_step(struct decompressor *self, struct transfer *transfer)
{
    bz_stream *stream = &self->bzip2;

    stream->next_in = (char *)transfer->in.at;
    stream->avail_in = (unsigned)transfer->in.length;
    stream->next_out = transfer->out;
    stream->avail_out = (unsigned)transfer->room;
    int status = BZ2_bzDecompress(stream);
    advance(transfer, stream->avail_in, stream->avail_out);
    self->between_members = status == BZ_STREAM_END;
    if (status == BZ_MEM_ERROR)
        return fail_memory(self);
    if (!self->between_members)
        return status == BZ_OK || fail_damaged(self, "a block does not verify");
    bzip2_end(self);
    return bzip2_begin(self) || fail_memory(self);
}

static bool xz_recognise(struct text start)
{
    return text_starts_with(start, "\3757zXZ");
}

static bool xz_begin(struct decompressor *self)
{
    return lzma_stream_decoder(&self->xz, 512 * MIB, LZMA_CONCATENATED) == LZMA_OK;
}

static bool xz_step(struct decompressor *self, struct transfer *transfer)
{
    lzma_stream *stream = &self->xz;

    stream->next_in = (const uint8_t *)transfer->in.at;
    stream->avail_in = transfer->in.length;
    stream->next_out = (uint8_t *)transfer->out;
    stream->avail_out = transfer->room;
    lzma_ret status = lzma_code(stream, transfer->in.length ? LZMA_RUN : LZMA_FINISH);
    advance(transfer, stream->avail_in, stream->avail_out);
    self->between_members = status == LZMA_STREAM_END;
    if (status == LZMA_MEMLIMIT_ERROR)
        return fail("its dictionary is over the limit of 512 MiB; unpack it first");
    if (status == LZMA_MEM_ERROR)
        return fail_memory(self);
    return status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR ||
           fail_damaged(self, "a block does not verify");
}

static void xz_end(struct decompressor *self)
{
    lzma_end(&self->xz);
}

static const struct codec codecs[] = {
    {"zstd", zstd_recognise, zstd_begin, zstd_step, zstd_end},
    {"gzip", gzip_recognise, gzip_begin, gzip_step, gzip_end},
    {"bzip2", bzip2_recognise, bzip2_begin, bzip2_step, bzip2_end},
    {"xz", xz_recognise, xz_begin, xz_step, xz_end},
};

/* Goes on until there is output, and no checksum that covers it is about to arrive. */
static bool fill(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct decompressor *self = (struct decompressor *)base;
    struct transfer transfer = {.out = buffer, .room = MIN(size, 1024 * MIB)};

    *got = 0;
    while (!*got || self->check_due) {
        if (!source_peek(base->below, 1))
            return false;
        transfer.in = source_window(base->below);
        size_t available = transfer.in.length;
        size_t room = transfer.room;
        if (!available && self->between_members && self->more_due)
            return fail(
                "cut short, before the block that ends a bgzip file; make or fetch it again");
        if (!available && self->between_members)
            break;
        if (!self->codec->step(self, &transfer))
            return false;
        source_consume(base->below, available - transfer.in.length);
        *got += room - transfer.room;
        if (!available && !*got && !self->between_members)
            return fail("cut short, in the middle of its %s data; make or fetch it again",
                        self->codec->name);
        if (!available)
            break;
    }
    return source_count_unpacked(base, (struct text){buffer, *got});
}

static void close_decompressor(struct source *base)
{
    struct decompressor *self = (struct decompressor *)base;

    self->codec->end(self);
}

bool source_try_decompress(struct source **source)
{
    for (const struct codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++) {
        if (!codec->recognise(source_window(*source)))
            continue;
        struct decompressor *self = source_create(sizeof *self, *source);
        self->base.fill = fill;
        self->base.close = close_decompressor;
        self->codec = codec;
        *source = &self->base;
        return codec->begin(self) || fail_memory(self);
    }
    return true;
}
