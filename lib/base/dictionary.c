#include "lib/base/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/bits.h"
#include "lib/base/random.h"

enum { PAGES = 32 };

/* Among so few entries, looking at each costs less than a long text's hash. */
enum { FEW = 7 };

/* Each block for the texts is twice as large as the one before, between these sizes. */
#define FIRST_BLOCK 32
#define LARGEST_BLOCK (64 * KIB)

/* A text up to this long is its own key, and so is found without a look at the entries. */
enum { SHORT_TEXT = 11 };

struct dictionary_slot {
    uint64_t start; /* a short text's first bytes, or a long one's hash */
    uint32_t rest;  /* its last three bytes under its length, or else all ones */
    uint32_t code;  /* + 1, or 0 if the slot is empty */
};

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

static inline uint64_t load_four(const char *at)
{
    uint32_t bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The loads overlap where there are few bytes, and leave none out. */
static inline struct dictionary_slot key_of(struct text text)
{
    const uint8_t *at = (const uint8_t *)text.at;
    size_t length = text.length;
    struct dictionary_slot key = {.rest = (uint32_t)length << 24};

    if (length > SHORT_TEXT)
        return (struct dictionary_slot){XXH3_64bits(at, length), .rest = UINT32_MAX};
    if (length >= 4) {
        key.start = load_four(text.at) | load_four(text.at + MIN(length - 4, 4)) << 32;
        key.rest |= (uint32_t)load_four(text.at + length - 4) >> 8;
    } else if (length) {
        key.start = at[0] | (uint32_t)at[length / 2] << 8 | (uint32_t)at[length - 1] << 16;
    }
    return key;
}

static inline size_t home_of(const struct dictionary *dictionary, struct dictionary_slot key)
{
    return word_mix(key.start + key.rest * 0x9e3779b97f4a7c15) & (dictionary->size - 1);
}

/* From this place on, the first slot that has the key or is empty. */
static inline struct dictionary_slot *next_slot(const struct dictionary *dictionary,
                                                struct dictionary_slot key, size_t place)
{
    for (;; place++) {
        struct dictionary_slot *slot = &dictionary->slots[place & (dictionary->size - 1)];
        if ((slot->start == key.start && slot->rest == key.rest) || !slot->code)
            return slot;
    }
}

/* The slot that holds `text`, or the empty one where it belongs. */
static inline struct dictionary_slot *probe(const struct dictionary *dictionary, struct text text,
                                            struct dictionary_slot key)
{
    struct dictionary_slot *slot = next_slot(dictionary, key, home_of(dictionary, key));

    while (text.length > SHORT_TEXT && slot->code &&
           !text_equal(*entry(dictionary, slot->code - 1), text))
        slot = next_slot(dictionary, key, (size_t)(slot - dictionary->slots) + 1);
    return slot;
}

static void grow(struct dictionary *dictionary)
{
    struct dictionary old = *dictionary;

    if (!dictionary->store)
        ALLOCATE(dictionary->store, 1);
    dictionary->size = MAX(2 * old.size, 8);
    ALLOCATE(dictionary->slots, dictionary->size);
    for (size_t from = 0; from < old.size; from++) {
        if (!old.slots[from].code)
            continue;
        size_t to = home_of(dictionary, old.slots[from]);
        while (dictionary->slots[to].code)
            to = (to + 1) & (dictionary->size - 1);
        dictionary->slots[to] = old.slots[from];
    }
    free(old.slots);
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
    struct dictionary_slot key = key_of(text);

    if (dictionary->count >= dictionary->size / 2)
        grow(dictionary);
    struct dictionary_slot *slot = probe(dictionary, text, key);
    if (!slot->code) {
        struct dictionary_store *store = dictionary->store;
        unsigned page = page_of(dictionary->count);
        if (!store->pages[page])
            ALLOCATE(store->pages[page], (size_t)1 << page);
        *entry(dictionary, dictionary->count) = keep_text(store, text);
        key.code = (uint32_t)++dictionary->count;
        *slot = key;
    }
    return slot->code - 1;
}

void dictionary_add_all(struct dictionary *dictionary, const struct dictionary *from)
{
    for (size_t code = 0; code < from->count; code++)
        dictionary_add(dictionary, dictionary_text(from, code));
}

size_t dictionary_find(const struct dictionary *dictionary, struct text text)
{
    if (dictionary->count <= FEW && text.length > SHORT_TEXT) {
        for (size_t code = 0; code < dictionary->count; code++)
            if (text_equal(*entry(dictionary, code), text))
                return code;
        return DICTIONARY_ABSENT;
    }
    uint32_t code = dictionary->count ? probe(dictionary, text, key_of(text))->code : 0;

    return code ? code - 1 : DICTIONARY_ABSENT;
}

void dictionary_prefetch(const struct dictionary *dictionary, const struct text *texts,
                         size_t count)
{
    struct dictionary_slot keys[MOST_PREFETCHED];
    const struct text *entries[MOST_PREFETCHED];
    size_t long_texts = 0;
    size_t found = 0;

    for (size_t i = 0; i < count; i++) {
        keys[long_texts] = key_of(texts[i]);
        __builtin_prefetch(&dictionary->slots[home_of(dictionary, keys[long_texts])]);
        long_texts += texts[i].length > SHORT_TEXT;
    }
    for (size_t i = 0; i < long_texts; i++) {
        uint32_t code = next_slot(dictionary, keys[i], home_of(dictionary, keys[i]))->code;
        if (code) {
            entries[found] = entry(dictionary, code - 1);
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
    free(dictionary->slots);
    *dictionary = (struct dictionary){0};
}
