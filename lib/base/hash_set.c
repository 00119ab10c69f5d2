#include "lib/base/hash_set.h"

/* Zero marks an empty slot, so a hash of zero is kept as one. */
static uint64_t *probe(const word_array *slots, uint64_t hash)
{
    size_t i = hash & (slots->count - 1);

    while (slots->at[i] && slots->at[i] != hash)
        i = (i + 1) & (slots->count - 1);
    return &slots->at[i];
}

static void grow(struct hash_set *set)
{
    word_array old = set->slots;

    set->slots = (word_array){0};
    array_pad(&set->slots, MAX(2 * old.count, 256));
    for (size_t i = 0; i < old.count; i++)
        if (old.at[i])
            *probe(&set->slots, old.at[i]) = old.at[i];
    array_free(&old);
}

bool hash_set_has(const struct hash_set *set, uint64_t hash)
{
    return set->count && *probe(&set->slots, MAX(hash, 1));
}

bool hash_set_add(struct hash_set *set, uint64_t hash)
{
    if (set->count >= set->slots.count / 2)
        grow(set);
    uint64_t *slot = probe(&set->slots, MAX(hash, 1));
    bool added = !*slot;
    *slot = MAX(hash, 1);
    set->count += added;
    return added;
}

void hash_set_free(struct hash_set *set)
{
    array_free(&set->slots);
    set->count = 0;
}
