#include "lib/base/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/bits.h"

enum { PAGES = 32 };

/* Each block for the texts is twice as large as the one before, between these sizes. */
#define FIRST_BLOCK 32
#define LARGEST_BLOCK (64 * KIB)

/* Among so few entries, looking at each costs less than a hash. */
enum { FEW = 7 };

struct text_block {
    struct text_block *earlier;
    size_t size, used;
    char bytes[];
};

struct dictionary_store {
    struct text_block *block;
    struct text *pages[PAGES]; /* page k holds 2^k entries */
};

static unsigned page_of(size_t code)
{
    return word_width((code + 1) / 2);
}

static struct text *entry(const struct dictionary *dictionary, size_t code)
{
    unsigned page = page_of(code);

    return &dictionary->store->pages[page][code + 1 - ((size_t)1 << page)];
}

struct text dictionary_text(const struct dictionary *dictionary, size_t code)
{
    return *entry(dictionary, code);
}

static uint32_t hash_of(struct text text)
{
    return (uint32_t)XXH3_64bits(text.at, text.length);
}

/* The slot that holds `text`, or the empty one where it belongs. */
static inline uint64_t *probe(const struct dictionary *dictionary, struct text text, uint32_t hash)
{
    size_t mask = dictionary->slots.count - 1;

    for (size_t i = hash;; i++) {
        uint64_t *slot = &dictionary->slots.at[i & mask];
        if (!*slot ||
            (*slot >> 32 == hash && text_equal(*entry(dictionary, (uint32_t)*slot - 1), text)))
            return slot;
    }
}

static void grow(struct dictionary *dictionary)
{
    word_array old = dictionary->slots;
    size_t size = MAX(2 * old.count, 8);
    uint64_t *slots = memory_zeroed(size, sizeof *slots);

    if (!dictionary->store)
        ALLOCATE(dictionary->store, 1);
    for (size_t from = 0; from < old.count; from++) {
        size_t to = old.at[from] >> 32;
        if (!old.at[from])
            continue;
        while (slots[to & (size - 1)])
            to++;
        slots[to & (size - 1)] = old.at[from];
    }
    dictionary->slots = (word_array){slots, size, size};
    array_free(&old);
}

static struct text keep_text(struct dictionary_store *store, struct text text)
{
    struct text_block *block = store->block;

    if (!block || block->size - block->used <= text.length) {
        size_t size =
            MAX(block ? MIN(2 * block->size, LARGEST_BLOCK) : FIRST_BLOCK, text.length + 1);
        block = memory_resize(NULL, sizeof *block + size, 1);
        *block = (struct text_block){store->block, size, 0};
        store->block = block;
    }
    char *copy = block->bytes + block->used;
    if (text.length)
        memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    block->used += text.length + 1;
    return (struct text){copy, text.length};
}

size_t dictionary_add(struct dictionary *dictionary, struct text text)
{
    uint32_t hash = hash_of(text);

    if (dictionary->count >= dictionary->slots.count / 2)
        grow(dictionary);
    uint64_t *slot = probe(dictionary, text, hash);
    if (!*slot) {
        struct dictionary_store *store = dictionary->store;
        unsigned page = page_of(dictionary->count);
        if (!store->pages[page])
            ALLOCATE(store->pages[page], (size_t)1 << page);
        *entry(dictionary, dictionary->count) = keep_text(store, text);
        *slot = (uint64_t)hash << 32 | ++dictionary->count;
    }
    return (uint32_t)*slot - 1;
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
    uint32_t slot = (uint32_t)*probe(dictionary, text, hash_of(text));

    return slot ? slot - 1 : DICTIONARY_ABSENT;
}

void dictionary_prefetch(const struct dictionary *dictionary, const struct text *texts,
                         size_t count)
{
    const uint64_t *slots = dictionary->slots.at;
    size_t mask = dictionary->slots.count - 1;
    uint32_t hashes[MOST_PREFETCHED];
    const struct text *entries[MOST_PREFETCHED];
    size_t found = 0;

    if (!dictionary->count)
        return;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(texts[i]);
        __builtin_prefetch(&slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = hashes[i];
        while (slots[place & mask] && slots[place & mask] >> 32 != hashes[i])
            place++;
        if (slots[place & mask]) {
            entries[found] = entry(dictionary, (uint32_t)slots[place & mask] - 1);
            __builtin_prefetch(entries[found++]);
        }
    }
    for (size_t i = 0; i < found; i++)
        __builtin_prefetch(entries[i]->at);
}

void dictionary_free(struct dictionary *dictionary)
{
    struct dictionary_store *store = dictionary->store;

    for (struct text_block *block; store && (block = store->block); free(block))
        store->block = block->earlier;
    for (size_t page = 0; store && page < PAGES; page++)
        free(store->pages[page]);
    free(store);
    array_free(&dictionary->slots);
    *dictionary = (struct dictionary){0};
}
