/* Names for the codes of items. */
#ifndef ADIT_ITEMIZE_NAMING_H
#define ADIT_ITEMIZE_NAMING_H

#include "lib/itemize/pairs.h"

/* A zeroed one is empty. */
struct naming {
    struct codebook names;
    pair_array occurrences; /* an item and a name, as often as they were seen together */
};

/* Takes the names of these items from a file's first two columns. */
bool naming_read(struct naming *naming, const char *path, const struct dictionary *items);

/* Labels each item by its most frequent name. The items stay distinct, and keep their codes. */
void naming_apply(struct naming *naming, struct codebook *items);
void naming_free(struct naming *naming);

#endif
