/* Words that a hyphen breaks at the end of a line, as in printed pages. */
#ifndef ADIT_TEXT_HYPHENATION_H
#define ADIT_TEXT_HYPHENATION_H

#include "lib/base/text.h"

/* The text with such words made whole, using `room` only if it has any. */
struct text hyphenation_undo(struct text text, byte_array *room);

#endif
