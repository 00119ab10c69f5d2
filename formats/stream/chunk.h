/* The framing of adit(5), and the payloads that describe records. */
#ifndef ADIT_STREAM_CHUNK_H
#define ADIT_STREAM_CHUNK_H

#include "formats/record/head.h"
#include "formats/stream/wire.h"

enum { FORMAT_MAJOR = 1, FORMAT_MINOR = 1 };
#define FORMAT_MAGIC "adit"

#define CHUNK_MAX_PAYLOAD (256 * MIB)
#define MAX_UNKNOWN_BYTES (64 * MIB)
#define MAX_TABLES ((size_t)4096)

#define TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum tag {
    TAG_HEAD = TAG('H', 'E', 'A', 'D'),
    TAG_TABLE = TAG('T', 'A', 'B', 'L'),
    TAG_TABLE_END = TAG('T', 'E', 'N', 'D'),
    TAG_DICTIONARY = TAG('D', 'I', 'C', 'T'),
    TAG_ROWS = TAG('R', 'O', 'W', 'S'),
    TAG_NON_NUMBERS = TAG('n', 'n', 'u', 'm'),
    TAG_END = TAG('E', 'N', 'D', ' '),
};

/* A tag that starts in lower case need not be understood. */
#define TAG_OPTIONAL 0x20

enum end_flag { END_JOINED = 1, END_CUT = 2 };

struct chunk_header {
    uint32_t tag;
    uint32_t length;
    uint64_t sequence;
};

/* Schemas refer to tables by their position in `tables`, the segment's so far. */
void schema_encode(const struct schema *schema, const table_array *tables, byte_array *out);
bool schema_decode(struct cursor *cursor, const table_array *tables, struct schema *schema);

void head_encode(const struct head *head, const table_array *tables, byte_array *out);

/* Each column's `first_non_number`. The payload is empty if none has one. */
void non_numbers_encode(const struct schema *schema, byte_array *out);
bool non_numbers_decode(struct cursor *cursor, struct schema *schema);

/* Checks the magic and the version, and leaves the cursor at what head_decode reads. */
bool head_check_version(struct cursor *cursor);
bool head_decode(struct cursor *cursor, const table_array *tables, struct head *head);

#endif
