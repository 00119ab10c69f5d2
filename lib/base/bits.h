/* Bitsets as arrays of 64-bit words, lowest bit first. */
#ifndef ADIT_BASE_BITS_H
#define ADIT_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/simd.h"

__extension__ typedef unsigned __int128 uint128_t;

static inline size_t bits_words(size_t bits)
{
    return (bits + 63) / 64;
}

static inline void bits_set(uint64_t *words, size_t bit)
{
    words[bit / 64] |= (uint64_t)1 << bit % 64;
}

HOST_AND_DEVICE bool bits_test(const uint64_t *words, size_t bit)
{
    return words[bit / 64] >> bit % 64 & 1;
}

static inline unsigned word_ones(uint64_t word)
{
    return (unsigned)__builtin_popcountll(word);
}

/* The position of the lowest one of a word that is not zero. */
static inline unsigned word_first(uint64_t word)
{
    return (unsigned)__builtin_ctzll(word);
}

/* How many bits it takes to write `word`. */
static inline unsigned word_width(uint64_t word)
{
    return word ? 64 - (unsigned)__builtin_clzll(word) : 0;
}

/* Writes `base` plus the position of each one, and gives the end of what it wrote. */
static inline uint32_t *word_list(uint64_t word, size_t base, uint32_t *out)
{
    for (; word; word &= word - 1)
        *out++ = (uint32_t)(base + word_first(word));
    return out;
}

static inline size_t bits_count(const uint64_t *words, size_t count)
{
    size_t ones = 0;

    for (size_t i = 0; i < count; i++)
        ones += word_ones(words[i]);
    return ones;
}

/* Maps a uniform word onto 0 to bound - 1, keeping the order of words. */
HOST_AND_DEVICE size_t word_scale(uint64_t word, size_t bound)
{
    return (size_t)((uint128_t)word * bound >> 64);
}

#endif
