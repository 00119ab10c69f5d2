/*
 * Sorts things that are told apart by a row of keys: by the first, and those that tie by the next.
 * Each is known by a number, in the low half of a word whose high half the sort uses.
 */
#ifndef ADIT_RULES_KEY_SORT_H
#define ADIT_RULES_KEY_SORT_H

#include "lib/base/array.h"

/*
 * Gives each word its thing's key at that depth, where all of them agree in the earlier ones.
 * Returns false instead if they have no more.
 */
typedef bool key_function(const void *context, uint64_t *order, size_t count, size_t depth);

static inline uint64_t key_attach(uint32_t key, uint64_t word)
{
    return (uint64_t)key << 32 | (uint32_t)word;
}

/* At first the words are the bare numbers, ascending. Those of equal things still do at the end. */
void key_sort(uint64_t *order, size_t count, key_function *take_keys, const void *context);

#endif
