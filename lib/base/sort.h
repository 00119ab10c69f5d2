/* Sorts of plain numbers, ascending. */
#ifndef ADIT_BASE_SORT_H
#define ADIT_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

void indices_sort(uint32_t *indices, size_t count);

/* Sorts, drops repeats, and gives how many are left. */
size_t indices_sort_distinct(uint32_t *indices, size_t count);

/* A word with a key in its high half and an index in its low half sorts the indices by key. */
void words_sort(uint64_t *words, size_t count);

/* By their high halves alone. Those that tie keep their order. */
void words_sort_by_key(uint64_t *words, size_t count);

/* None may be NaN. */
void reals_sort(double *reals, size_t count);

#endif
