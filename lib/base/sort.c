/* By insertion if there are few, or else a byte at a time, passing over bytes that never vary. */
#include "lib/base/sort.h"

#include <stdlib.h>

#include "lib/base/array.h"

enum { FEW = 40, ON_STACK = 512 };

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define DEFINE_SORT(name, type)                                                          \
    static void name##_by_byte(const type *from, type *to, size_t count, unsigned shift) \
    {                                                                                    \
        size_t next[257] = {0};                                                          \
                                                                                         \
        for (size_t i = 0; i < count; i++)                                               \
            next[(from[i] >> shift & 255) + 1]++;                                        \
        for (size_t byte = 1; byte < 256; byte++)                                        \
            next[byte] += next[byte - 1];                                                \
        for (size_t i = 0; i < count; i++)                                               \
            to[next[from[i] >> shift & 255]++] = from[i];                                \
    }                                                                                    \
                                                                                         \
    static void name##_by_bytes(type *at, size_t count, type varying)                    \
    {                                                                                    \
        type near[ON_STACK];                                                             \
        type *spare = count <= ON_STACK ? near : memory_resize(NULL, count, sizeof *at); \
        type *from = at;                                                                 \
        type *to = spare;                                                                \
                                                                                         \
        for (unsigned shift = 0; shift < 8 * sizeof *at; shift += 8) {                   \
            if (varying >> shift & 255) {                                                \
                name##_by_byte(from, to, count, shift);                                  \
                SWAP(type *, from, to);                                                  \
            }                                                                            \
        }                                                                                \
        if (from != at)                                                                  \
            memcpy(at, from, count * sizeof *at);                                        \
        if (spare != near)                                                               \
            free(spare);                                                                 \
    }                                                                                    \
                                                                                         \
    static void name(type *at, size_t count)                                             \
    {                                                                                    \
        type varying = 0;                                                                \
        bool sorted = true;                                                              \
                                                                                         \
        for (size_t i = 1; i < count; i++) {                                             \
            varying |= at[i] ^ at[0];                                                    \
            sorted &= at[i - 1] <= at[i];                                                \
        }                                                                                \
        if (!sorted && count > FEW)                                                      \
            name##_by_bytes(at, count, varying);                                         \
        for (size_t i = 1; !sorted && count <= FEW && i < count; i++) {                  \
            type moved = at[i];                                                          \
            size_t place = i;                                                            \
            for (; place && at[place - 1] > moved; place--)                              \
                at[place] = at[place - 1];                                               \
            at[place] = moved;                                                           \
        }                                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_SORT(sort_32, uint32_t)
DEFINE_SORT(sort_64, uint64_t)

void indices_sort(uint32_t *indices, size_t count)
{
    sort_32(indices, count);
}

size_t indices_sort_distinct(uint32_t *indices, size_t count)
{
    size_t kept = 0;

    sort_32(indices, count);
    for (size_t i = 0; i < count; i++)
        if (!kept || indices[i] != indices[kept - 1])
            indices[kept++] = indices[i];
    return kept;
}

void words_sort_by_key(uint64_t *words, size_t count)
{
    uint64_t varying = 0;

    for (size_t i = 1; i < count; i++)
        varying |= words[i] ^ words[0];
    sort_64_by_bytes(words, count, varying >> 32 << 32);
}

void words_sort(uint64_t *words, size_t count)
{
    sort_64(words, count);
}

/* With the sign bit flipped, and the rest too where it was set, the bits sort as the numbers do. */
void reals_sort(double *reals, size_t count)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t *words = memory_resize(NULL, count, sizeof *words);

    for (size_t i = 0; i < count; i++) {
        memcpy(&words[i], &reals[i], sizeof *words);
        words[i] ^= words[i] & sign ? UINT64_MAX : sign;
    }
    sort_64(words, count);
    for (size_t i = 0; i < count; i++) {
        words[i] ^= words[i] & sign ? sign : UINT64_MAX;
        memcpy(&reals[i], &words[i], sizeof *words);
    }
    free(words);
}
