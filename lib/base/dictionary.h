/*
 * Numbers distinct byte strings 0, 1, 2 in order of arrival. A zeroed dictionary is empty.
 * Entries never move, so threads may look up the codes they hold while another adds more.
 */
#ifndef ADIT_BASE_DICTIONARY_H
#define ADIT_BASE_DICTIONARY_H

#include "lib/base/text.h"

#define DICTIONARY_ABSENT SIZE_MAX

struct dictionary {
    size_t count;
    struct dictionary_store *store;
    struct dictionary_slot *slots; /* a hash table */
    size_t size;                   /* of that: a power of two, or 0 */
};

/* Gives the text's code, adding a copy of it if it is new. */
size_t dictionary_add(struct dictionary *dictionary, struct text text);
size_t dictionary_find(const struct dictionary *dictionary, struct text text);

/* Whether its look-ups are likely to wait for memory. */
static inline bool dictionary_is_large(const struct dictionary *dictionary)
{
    enum { CACHED_ENTRIES = 8192 };

    return dictionary->count > CACHED_ENTRIES;
}

/* For such a one: fetches what looking up these texts will need, so that the waits overlap. */
enum { MOST_PREFETCHED = 64 };
void dictionary_prefetch(const struct dictionary *dictionary, const struct text *texts,
                         size_t count);

/* The entry is followed by a NUL. */
struct text dictionary_text(const struct dictionary *dictionary, size_t code);
void dictionary_add_all(struct dictionary *dictionary, const struct dictionary *from);
void dictionary_free(struct dictionary *dictionary);

#endif
