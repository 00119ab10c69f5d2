/* Words that say nothing about a topic. */
#ifndef ADIT_TEXT_STOP_WORDS_H
#define ADIT_TEXT_STOP_WORDS_H

#include "lib/base/dictionary.h"

void stop_words_add_english(struct dictionary *words);

/* The file is split as a document is. A # or a | starts a comment. */
bool stop_words_read(struct dictionary *words, const char *path, bool turkish);

#endif
