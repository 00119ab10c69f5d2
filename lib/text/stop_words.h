/* Words that say nothing about a topic. */
#ifndef ADIT_TEXT_STOP_WORDS_H
#define ADIT_TEXT_STOP_WORDS_H

#include "lib/base/dictionary.h"

enum { ENGLISH_LIST, STOP_LISTS = 13 };

struct stop_list {
    const char *language; /* the name of its usual stemmer */
    const char *words;
};

extern const struct stop_list stop_lists[STOP_LISTS];

void stop_words_add(struct dictionary *words, size_t list);

/* The file is split as a document is. A # or a | starts a comment. */
bool stop_words_read(struct dictionary *words, const char *path, bool turkish);

#endif
