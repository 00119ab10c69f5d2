/* Copies text that needs no escape, as most does, while testing sixteen bytes at a time. */
#ifndef ADIT_WRITE_PLAIN_TEXT_H
#define ADIT_WRITE_PLAIN_TEXT_H

#include "lib/base/byte_search.h"
#include "lib/base/text.h"

enum { BLOCK_BYTES = sizeof(byte_vector) };

typedef uint64_t word_block __attribute__((vector_size(BLOCK_BYTES)));

/* Sets at least the bytes that need care. Those past ASCII are negative. */
typedef byte_vector mark_function(byte_vector bytes);

ALWAYS_INLINE bool has_mark(word_block words, mark_function *mark)
{
    word_block marks = (word_block)mark((byte_vector)words);

    return marks[0] | marks[1];
}

ALWAYS_INLINE uint64_t move_bytes(char *to, const char *from, size_t size)
{
    uint64_t word = 0;

    memcpy(&word, from, size);
    memcpy(to, &word, size);
    return word;
}

/* Copies 1 to 15 bytes in moves that overlap, and gives a block of them all and no others. */
ALWAYS_INLINE word_block move_short(char *to, const char *from, size_t length)
{
    uint64_t word;

    if (length >= 8)
        return (word_block){move_bytes(to, from, 8),
                            move_bytes(to + length - 8, from + length - 8, 8)};
    if (length >= 4)
        word = move_bytes(to, from, 4) | move_bytes(to + length - 4, from + length - 4, 4) << 32;
    else
        word = move_bytes(to, from, 1) * 0x0101010101010000 |
               move_bytes(to + length / 2, from + length / 2, 1) << 8 |
               move_bytes(to + length - 1, from + length - 1, 1);
    return (word_block){word, word};
}

/* Appends the text as far as the first block that has a mark, and gives the rest. */
ALWAYS_INLINE struct text put_unmarked(byte_array *out, struct text text, mark_function *mark)
{
    char *to = array_reserve(out, text.length);
    size_t done = 0;

    if (text.length && text.length < BLOCK_BYTES)
        done = has_mark(move_short(to, text.at, text.length), mark) ? 0 : text.length;
    while (text.length >= BLOCK_BYTES && done < text.length) {
        size_t start = MIN(done, text.length - BLOCK_BYTES);
        word_block block;
        memcpy(&block, text.at + start, sizeof block);
        memcpy(to + start, &block, sizeof block);
        if (has_mark(block, mark))
            break;
        done = start + BLOCK_BYTES;
    }
    out->count += done;
    return done ? (struct text){text.at + done, text.length - done} : text;
}

#endif
