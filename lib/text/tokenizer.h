/*
 * Cuts text into words: runs of two or more letters with their marks, case folded and in NFKC.
 * A code, which is a run of letters and digits that starts with a letter, may be a word as well.
 * A word that a hyphen breaks at the end of a line is one.
 * Scripts that are written without spaces give each pair of neighbouring characters instead.
 */
#ifndef ADIT_TEXT_TOKENIZER_H
#define ADIT_TEXT_TOKENIZER_H

#include "lib/text/lexicon.h"

/* Start with a zeroed one. */
struct tokenizer {
    bool skips_addresses; /* of mail and of the web */
    bool takes_codes;
    bool turkish;             /* in which I is the capital of a dotless i */
    ARRAY(struct text) words; /* padded for a lexicon, and valid until the next text */
    byte_array joined;
    byte_array dotless;
    byte_array folded;
    byte_array normal;
    byte_array codes; /* each ends in a NUL */
    index_array edges;
    ARRAY(int32_t) characters;
};

void tokenize(struct tokenizer *tokenizer, struct text text);
void tokenizer_free(struct tokenizer *tokenizer);

#endif
