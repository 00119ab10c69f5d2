/* Names for a warning: all are counted, and the first few are spelt out. Start from zero. */
#ifndef ADIT_BASE_NAME_LIST_H
#define ADIT_BASE_NAME_LIST_H

#include "lib/base/array.h"

struct name_list {
    size_t count;
    byte_array names;
    const char *advice; /* if there is any */
};

/* Counts a name. If it is wanted, gives the text to append it to, and else NULL. */
byte_array *name_list_next(struct name_list *list);

/* Ends the list, and gives it as a string. */
const char *name_list_text(struct name_list *list);

/* Unless it is empty, warns "BEFORE 2 NOUNs AFTER: a, b; ADVICE". Frees it. */
void name_list_warn(struct name_list *list, const char *before, const char *noun,
                    const char *after);

#endif
