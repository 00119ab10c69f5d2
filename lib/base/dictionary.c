#include "lib/base/dictionary.h"

#include <xxhash.h>

#include "lib/base/bits.h"

enum { PAGES = 32 };

/* Among so few entries, looking at each costs less than a hash. */
enum { FEW = 7 };

static unsigned page_of(size_t code)
{
    return word_width((code + 1) / 2);
}

static struct text *entry(const struct dictionary *dictionary, size_t code)
{
    unsigned page = page_of(code);

    return &dictionary->pages[page][code + 1 - ((size_t)1 << page)];
}

struct text dictionary_text(const struct dictionary *dictionary, size_t code)
{
    return *entry(dictionary, code);
}

/* The slot that holds `text`, or the empty one where it belongs. */
static uint32_t *probe(const struct dictionary *dictionary, struct text text)
{
    size_t mask = dictionary->slots.count - 1;

    for (size_t i = XXH3_64bits(text.at, text.length);; i++) {
        uint32_t *slot = &dictionary->slots.at[i & mask];
        if (!*slot || text_equal(*entry(dictionary, *slot - 1), text))
            return slot;
    }
}

static void grow(struct dictionary *dictionary)
{
    size_t size = MAX(dictionary->slots.count * 2, 8);

    if (!dictionary->pages)
        dictionary->pages = memory_zeroed(PAGES, sizeof(struct text *));
    dictionary->slots.count = 0;
    array_pad(&dictionary->slots, size);
    for (size_t code = 0; code < dictionary->count; code++)
        *probe(dictionary, *entry(dictionary, code)) = (uint32_t)code + 1;
}

size_t dictionary_add(struct dictionary *dictionary, struct text text)
{
    if (dictionary->count >= dictionary->slots.count / 2)
        grow(dictionary);
    uint32_t *slot = probe(dictionary, text);
    if (!*slot) {
        unsigned page = page_of(dictionary->count);
        if (!dictionary->pages[page])
            ALLOCATE(dictionary->pages[page], (size_t)1 << page);
        *entry(dictionary, dictionary->count) = (struct text){text_copy(text), text.length};
        *slot = (uint32_t)++dictionary->count;
    }
    return *slot - 1;
}

void dictionary_add_all(struct dictionary *dictionary, const struct dictionary *from)
{
    for (size_t code = 0; code < from->count; code++)
        dictionary_add(dictionary, dictionary_text(from, code));
}

size_t dictionary_find(const struct dictionary *dictionary, struct text text)
{
    if (dictionary->count <= FEW) {
        for (size_t code = 0; code < dictionary->count; code++)
            if (text_equal(*entry(dictionary, code), text))
                return code;
        return DICTIONARY_ABSENT;
    }
    uint32_t slot = *probe(dictionary, text);

    return slot ? slot - 1 : DICTIONARY_ABSENT;
}

void dictionary_free(struct dictionary *dictionary)
{
    for (size_t code = 0; code < dictionary->count; code++)
        free((char *)entry(dictionary, code)->at);
    for (size_t page = 0; dictionary->pages && page < PAGES; page++)
        free(dictionary->pages[page]);
    free(dictionary->pages);
    array_free(&dictionary->slots);
    *dictionary = (struct dictionary){0};
}
