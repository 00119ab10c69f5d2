/* A set of hashes, which must be well mixed. A zeroed set is empty. */
#ifndef ADIT_BASE_HASH_SET_H
#define ADIT_BASE_HASH_SET_H

#include "lib/base/array.h"

struct hash_set {
    word_array slots;
    size_t count;
};

bool hash_set_has(const struct hash_set *set, uint64_t hash);

/* Says whether it was new. */
bool hash_set_add(struct hash_set *set, uint64_t hash);
void hash_set_free(struct hash_set *set);

#endif
