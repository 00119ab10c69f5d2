/* Cuts numbers into bins of about equal frequency. Equal numbers always share a bin. */
#ifndef ADIT_ITEMIZE_BINS_H
#define ADIT_ITEMIZE_BINS_H

#include "lib/base/array.h"

/* A key is a word that sorts as its number does. A double cannot hold every integer. */
uint64_t key_of_integer(int64_t number);
uint64_t key_of_real(double number);

struct bin {
    uint64_t least;
    uint64_t greatest;
};

struct bins {
    ARRAY(struct bin) ascending;
    size_t distinct; /* the numbers that they hold */
};

/* Sorts the keys. With `most` distinct ones or fewer, each has its own bin. */
struct bins bins_cut(word_array *keys, size_t most);

/* The bin of one of those keys. */
size_t bins_find(const struct bins *bins, uint64_t key);

/* Appends 17..28, or 17 for a bin of one number. */
void bin_put_label(byte_array *out, struct bin bin, bool integers);

#endif
