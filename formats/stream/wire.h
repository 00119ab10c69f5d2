/* The primitives of adit(5). */
#ifndef ADIT_STREAM_WIRE_H
#define ADIT_STREAM_WIRE_H

#include "lib/base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored as they are in memory");

/*
 * Reads a payload. A bad value or a read past the end sets `bad`, and from then on all reads give
 * zeros, so a decoder checks once before it trusts what it has.
 */
struct cursor {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    bool bad;
};

static inline struct cursor cursor_of(const byte_array *payload)
{
    const uint8_t *start = payload->count ? (const uint8_t *)payload->at : (const uint8_t *)"";

    return (struct cursor){start, start, start + payload->count, false};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Always false. */
static inline bool cursor_fail(struct cursor *cursor)
{
    cursor->at = cursor->end;
    cursor->bad = true;
    return false;
}

/* The next `size` bytes, or NULL. */
const uint8_t *wire_get_bytes(struct cursor *cursor, size_t size);
uint64_t wire_get_varint(struct cursor *cursor, uint64_t largest);
uint64_t wire_get_word(struct cursor *cursor);

/* A new string; never NULL. */
char *wire_get_name(struct cursor *cursor);

/* With no `values`, these two pass over the list. */
bool wire_get_integers(struct cursor *cursor, int64_t *values, size_t count);
bool wire_get_reals(struct cursor *cursor, double *values, size_t count);

static inline char *wire_encode_varint(char *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    return out;
}

void wire_put_varint(byte_array *out, uint64_t value);
void wire_put_word(byte_array *out, uint64_t value);
void wire_put_text(byte_array *out, struct text text);
void wire_put_integers(byte_array *out, const int64_t *values, size_t count);

/* Stands for the list of integers that starts `offset` bytes into the payload. */
void wire_put_repeat(byte_array *out, size_t offset);
void wire_put_reals(byte_array *out, const double *values, size_t count);

#endif
