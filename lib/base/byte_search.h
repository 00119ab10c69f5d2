/* Searches of short texts, 16 bytes at a time, in vectors that every x86-64 and aarch64 has. */
#ifndef ADIT_BASE_BYTE_SEARCH_H
#define ADIT_BASE_BYTE_SEARCH_H

#include <string.h>

#include "lib/base/bits.h"

typedef signed char byte_vector __attribute__((vector_size(16)));

ALWAYS_INLINE byte_vector byte_vector_load(const char *at)
{
    byte_vector bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first lane in which a comparison held, or the number of lanes. */
ALWAYS_INLINE size_t byte_vector_first(byte_vector marks)
{
#ifdef __x86_64__
    typedef char plain_vector __attribute__((vector_size(sizeof marks)));
    return word_first((unsigned)__builtin_ia32_pmovmskb128((plain_vector)marks) |
                      1U << sizeof marks);
#else
    uint64_t halves[2];

    memcpy(halves, &marks, sizeof halves);
    return halves[0]   ? word_first(halves[0]) / 8
           : halves[1] ? word_first(halves[1]) / 8 + 8
                       : sizeof marks;
#endif
}

/* The first `a` or `b`, or else `end`. */
ALWAYS_INLINE const char *find_either(const char *at, const char *end, char a, char b)
{
    for (byte_vector bytes; (size_t)(end - at) >= sizeof bytes; at += sizeof bytes) {
        bytes = byte_vector_load(at);
        size_t lane = byte_vector_first((bytes == (signed char)a) | (bytes == (signed char)b));
        if (lane < sizeof bytes)
            return at + lane;
    }
    while (at < end && *at != a && *at != b)
        at++;
    return at;
}

/* The first byte beyond ASCII, or else `end`. */
ALWAYS_INLINE const char *find_non_ascii(const char *at, const char *end)
{
    for (byte_vector bytes; (size_t)(end - at) >= sizeof bytes; at += sizeof bytes) {
        bytes = byte_vector_load(at);
        size_t lane = byte_vector_first(bytes < 0);
        if (lane < sizeof bytes)
            return at + lane;
    }
    while (at < end && !(*at & 0x80))
        at++;
    return at;
}

/* The first byte that is no digit, or else `end`. */
ALWAYS_INLINE const char *find_non_digit(const char *at, const char *end)
{
    for (byte_vector bytes; (size_t)(end - at) >= sizeof bytes; at += sizeof bytes) {
        bytes = byte_vector_load(at);
        size_t lane = byte_vector_first((bytes < '0') | (bytes > '9'));
        if (lane < sizeof bytes)
            return at + lane;
    }
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

#endif
