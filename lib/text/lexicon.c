#include "lib/text/lexicon.h"

#include <xxhash.h>

#include "lib/base/random.h"

/* Words are looked up in groups, so that their cache misses overlap. */
enum { GROUP = 32, FIRST_SLOTS = 1024 };

static uint64_t start_of(struct text word)
{
    static const uint64_t masks[] = {
        0,          0xff,         0xffff,         0xffffff,
        0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
        UINT64_MAX,
    };
    uint64_t start;

    memcpy(&start, word.at, sizeof start);
    return start & masks[MIN(word.length, sizeof start)];
}

/* A short word's end is its start. The factor is even, so that their sum loses nothing of it. */
static uint64_t hash_of(struct text word)
{
    uint64_t hash = start_of(word);

    if (word.length > 2 * sizeof hash)
        return XXH3_64bits(word.at, word.length);
    struct text end = {word.at + MAX(word.length, sizeof hash) - sizeof hash, word.length};
    return word_mix(hash + start_of(end) * 0x9e3779b97f4a7c14);
}

static struct lexicon_slot *home_of(const struct lexicon *lexicon, uint64_t hash)
{
    return &lexicon->slots.at[hash & (lexicon->slots.count - 1)];
}

/* The slot that holds `word`, or the empty one where it belongs. */
static inline struct lexicon_slot *probe(const struct lexicon *lexicon, struct text word,
                                         uint64_t hash)
{
    for (uint64_t start = start_of(word);; hash++) {
        struct lexicon_slot *slot = home_of(lexicon, hash);
        if (slot->start == start && slot->length == word.length &&
            (word.length <= sizeof start || text_equal(lexicon_text(lexicon, slot->code), word)))
            return slot;
        if (!slot->length)
            return slot;
    }
}

static struct lexicon_slot slot_for(struct text word, size_t code)
{
    return (struct lexicon_slot){start_of(word), (uint32_t)word.length, (uint32_t)code};
}

static void grow(struct lexicon *lexicon)
{
    size_t size = MAX(lexicon->slots.count * 2, FIRST_SLOTS);

    array_free(&lexicon->slots);
    array_pad(&lexicon->slots, size);
    array_pad(&lexicon->starts, 1);
    for (size_t code = 0; code < lexicon->count; code++) {
        struct text word = lexicon_text(lexicon, code);
        *probe(lexicon, word, hash_of(word)) = slot_for(word, code);
    }
}

static struct lexicon_slot insert(struct lexicon *lexicon, struct text word)
{
    bytes_put_text(&lexicon->text, word);
    memset(array_reserve(&lexicon->text, LEXICON_PADDING), 0, LEXICON_PADDING);
    array_push(&lexicon->starts, lexicon->text.count);
    return slot_for(word, lexicon->count++);
}

static void add_group(struct lexicon *lexicon, const struct text *words, size_t count,
                      uint32_t *codes)
{
    uint64_t hashes[GROUP];

    if (lexicon->count + count > lexicon->slots.count / 2)
        grow(lexicon);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(words[i]);
        __builtin_prefetch(home_of(lexicon, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        struct lexicon_slot *slot = probe(lexicon, words[i], hashes[i]);
        if (!slot->length)
            *slot = insert(lexicon, words[i]);
        codes[i] = slot->code;
    }
}

void lexicon_add(struct lexicon *lexicon, const struct text *words, size_t count, uint32_t *codes)
{
    for (size_t first = 0; first < count; first += GROUP)
        add_group(lexicon, words + first, MIN(count - first, GROUP), codes + first);
}

void lexicon_free(struct lexicon *lexicon)
{
    array_free(&lexicon->text);
    array_free(&lexicon->starts);
    array_free(&lexicon->slots);
    lexicon->count = 0;
}
