/*
 * A chunk as one zstd frame. A large chunk's first bytes have a block of their own, so a reader can
 * see what the frame holds, and leave the unpacking to any thread.
 */
#ifndef ADIT_STREAM_FRAME_H
#define ADIT_STREAM_FRAME_H

#include <zstd.h>

#include "formats/source/source.h"
#include "formats/stream/chunk.h"

/* Appends the chunk's frame. `*zstd` starts as NULL, and is the caller's to free. */
bool frame_pack(ZSTD_CCtx **zstd, const byte_array *chunk, byte_array *out);

/*
 * If the source's next bytes are the ROWS chunk of this sequence number, in a frame whose start is
 * at hand, moves the frame to `packed` and gives its count of records. Otherwise that is 0, and the
 * source is to be read as usual.
 */
bool frame_take_rows(struct source *source, uint64_t sequence, byte_array *packed, size_t *records);

/* Unpacks a frame that was taken, and points `payload` into the spare room of `packed`. */
bool frame_unpack(byte_array *packed, byte_array *payload);

#endif
