/* Names for a warning: all are counted, and the first few are spelt out. Start from zero. */
#ifndef ADIT_GMDH_MENTION_H
#define ADIT_GMDH_MENTION_H

#include "lib/base/array.h"

struct mentions {
    size_t count;
    byte_array names;
    const char *advice; /* if there is any */
};

/* Counts a name. If it is wanted, gives the text to append it to, and else NULL. */
byte_array *mentions_next(struct mentions *mentions);

/* Ends the list, and gives it as a string. */
const char *mentions_text(struct mentions *mentions);

/* Unless it is empty, warns "BEFORE 2 NOUNs AFTER: a, b; ADVICE". Frees it. */
void mentions_warn(struct mentions *mentions, const char *before, const char *noun,
                   const char *after);

#endif
