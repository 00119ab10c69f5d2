/*
 * A dictionary (lib/base/dictionary.h) for the words of running text. Most have eight bytes or
 * fewer, and are found in one cache line with no call. A zeroed lexicon is empty.
 */
#ifndef ADIT_TEXT_LEXICON_H
#define ADIT_TEXT_LEXICON_H

#include "lib/base/text.h"

/* This many bytes must be readable from the start of any word that is added. */
enum { LEXICON_PADDING = 8 };

struct lexicon_slot {
    uint64_t start;  /* the word's first bytes */
    uint32_t length; /* 0 in an empty slot */
    uint32_t code;
};

struct lexicon {
    size_t count;
    byte_array text;
    size_array starts;
    ARRAY(struct lexicon_slot) slots;
};

/* Gives each word's code, adding those that are new. None may be empty. */
void lexicon_add(struct lexicon *lexicon, const struct text *words, size_t count, uint32_t *codes);

/* Padded, and valid until the next word is added. */
static inline struct text lexicon_text(const struct lexicon *lexicon, size_t code)
{
    const size_t *start = &lexicon->starts.at[code];

    return (struct text){lexicon->text.at + start[0], start[1] - start[0]};
}

void lexicon_free(struct lexicon *lexicon);

#endif
