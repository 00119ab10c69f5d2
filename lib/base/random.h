/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef ADIT_BASE_RANDOM_H
#define ADIT_BASE_RANDOM_H

#include "lib/base/bits.h"

struct random {
    uint64_t state;
};

/* Scrambles a word. No two words give the same result, and only zero gives zero. */
HOST_AND_DEVICE uint64_t word_mix(uint64_t word)
{
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* One seed has many sequences. Give each piece of work its own, and threads change nothing. */
HOST_AND_DEVICE struct random random_start(uint64_t seed, uint64_t sequence)
{
    struct random random = {word_mix(word_mix(~seed) + sequence)};

    return random;
}

HOST_AND_DEVICE uint64_t random_word(struct random *random)
{
    return word_mix(random->state += 0x9e3779b97f4a7c15);
}

HOST_AND_DEVICE size_t random_below(struct random *random, size_t bound)
{
    return word_scale(random_word(random), bound);
}

/* From 0 up to, but not including, 1. */
static inline double random_uniform(struct random *random)
{
    return (double)(random_word(random) >> 11) * 0x1p-53;
}

double random_normal(struct random *random);

/*
 * Draws `count` distinct numbers below `bound`, ascending.
 * `marks`: `bound` bits, zero and left so.
 */
void random_subset(struct random *random, size_t bound, size_t count, uint64_t *marks,
                   uint32_t *out);

/* The numbers below `count`, shuffled. */
void random_order(struct random *random, uint32_t *out, size_t count);

#endif
