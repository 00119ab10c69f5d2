#include "formats/stream/frame.h"

#include "formats/stream/rows.h"

/* The chunks that are worth putting off, and small enough to hold both packed and unpacked. */
#define SMALLEST_CHUNK (64 * KIB)
#define LARGEST_CHUNK (16 * MIB)

enum {
    COMPRESSION_LEVEL = 1,
    WINDOW_BITS = 21,  /* zstd is slower on a chunk that wraps around its window */
    PACKED_START = 64, /* holds a frame's header and its first block */
};

struct chunk_start {
    struct chunk_header header;
    char count[8]; /* the varint that a ROWS payload begins with, and what follows it */
};

static bool can_be_put_off(unsigned long long chunk_size)
{
    return chunk_size >= SMALLEST_CHUNK && chunk_size <= LARGEST_CHUNK;
}

static size_t pack_start_apart(ZSTD_CCtx *zstd, const byte_array *chunk, ZSTD_outBuffer out)
{
    ZSTD_inBuffer in = {chunk->at, sizeof(struct chunk_start), 0};

    ZSTD_CCtx_setPledgedSrcSize(zstd, chunk->count);
    size_t status = ZSTD_compressStream2(zstd, &out, &in, ZSTD_e_flush);
    in.size = chunk->count;
    if (!ZSTD_isError(status))
        status = ZSTD_compressStream2(zstd, &out, &in, ZSTD_e_end);
    return ZSTD_isError(status) ? status : out.pos;
}

bool frame_pack(ZSTD_CCtx **zstd, const byte_array *chunk, byte_array *out)
{
    size_t room = PACKED_START + ZSTD_compressBound(chunk->count);
    char *at = array_reserve(out, room);
    bool apart = can_be_put_off(chunk->count);

    if (!*zstd && !(*zstd = ZSTD_createCCtx()))
        return fail("out of memory for compressing");
    ZSTD_CCtx_setParameter(*zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(*zstd, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(*zstd, ZSTD_c_windowLog, apart ? WINDOW_BITS : 0);
    size_t size = apart ? pack_start_apart(*zstd, chunk, (ZSTD_outBuffer){at, room, 0})
                        : ZSTD_compress2(*zstd, at, room, chunk->at, chunk->count);
    if (ZSTD_isError(size))
        return fail("cannot compress: %s", ZSTD_getErrorName(size));
    out->count += size;
    return true;
}

/* The records that the frame claims to hold; 0 unless it starts like that ROWS chunk, alone. */
static size_t peek_records(struct text frame, uint64_t sequence)
{
    unsigned long long size = ZSTD_getFrameContentSize(frame.at, frame.length);
    struct chunk_start start;
    ZSTD_inBuffer in = {frame.at, MIN(frame.length, PACKED_START), 0};
    ZSTD_outBuffer out = {&start, sizeof start, 0};
    ZSTD_DCtx *zstd = can_be_put_off(size) ? ZSTD_createDCtx() : NULL;
    bool seen =
        zstd && !ZSTD_isError(ZSTD_decompressStream(zstd, &out, &in)) && out.pos == out.size;

    ZSTD_freeDCtx(zstd);
    if (!seen || start.header.tag != TAG_ROWS || start.header.sequence != sequence ||
        sizeof start.header + start.header.length != size)
        return 0;
    return rows_count(&(byte_array){start.count, sizeof start.count, sizeof start.count});
}

/*
 * The frame is taken from under the source that would unpack it. That one stands between frames:
 * if it held any of the stream back, the next frame would not have the next sequence number.
 */
bool frame_take_rows(struct source *source, uint64_t sequence, byte_array *packed, size_t *records)
{
    struct source *frames = source->below;

    *records = 0;
    if (!frames || source_window(source).length)
        return true;
    size_t claimed = peek_records(source_window(frames), sequence);
    while (claimed) {
        struct text window = source_window(frames);
        size_t size = ZSTD_findFrameCompressedSize(window.at, window.length);
        if (!ZSTD_isError(size)) {
            bytes_put(packed, window.at, size);
            source_consume(frames, size);
            *records = claimed;
            break;
        }
        if (frames->ended || window.length > LARGEST_CHUNK)
            break;
        if (!source_peek(frames, window.length + 1))
            return false;
    }
    return true;
}

bool frame_unpack(byte_array *packed, byte_array *payload)
{
    size_t size = (size_t)ZSTD_getFrameContentSize(packed->at, packed->count);
    char *chunk = array_reserve(packed, size);
    size_t status = ZSTD_decompress(chunk, size, packed->at, packed->count);
    size_t length = size - sizeof(struct chunk_header);

    *payload = (byte_array){chunk + sizeof(struct chunk_header), length, length};
    return !ZSTD_isError(status) ||
           fail("damaged zstd data: %s; make or fetch it again", ZSTD_getErrorName(status));
}
