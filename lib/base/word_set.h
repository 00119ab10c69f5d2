/* A set of hashes, which must be well mixed. A zeroed set is empty. */
#ifndef ADIT_BASE_WORD_SET_H
#define ADIT_BASE_WORD_SET_H

#include "lib/base/array.h"

struct word_set {
    word_array slots;
    size_t count;
};

bool word_set_has(const struct word_set *set, uint64_t hash);

/* Says whether it was new. */
bool word_set_add(struct word_set *set, uint64_t hash);
void word_set_free(struct word_set *set);

#endif
