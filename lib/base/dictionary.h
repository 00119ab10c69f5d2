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
    word_array slots; /* a hash table: an entry's hash in the high half, and its code + 1 */
};

/* Gives the text's code, adding a copy of it if it is new. */
size_t dictionary_add(struct dictionary *dictionary, struct text text);
size_t dictionary_find(const struct dictionary *dictionary, struct text text);

/*
 * Brings into the cache what looking up these texts will need. A large dictionary waits for memory
 * three times in each look-up, and here those of many texts overlap.
 */
enum { MOST_PREFETCHED = 64 };
void dictionary_prefetch(const struct dictionary *dictionary, const struct text *texts,
                         size_t count);

/* The entry is followed by a NUL. */
struct text dictionary_text(const struct dictionary *dictionary, size_t code);
void dictionary_add_all(struct dictionary *dictionary, const struct dictionary *from);
void dictionary_free(struct dictionary *dictionary);

#endif
