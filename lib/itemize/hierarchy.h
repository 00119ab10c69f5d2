/* Groups that stand in for items. */
#ifndef ADIT_ITEMIZE_HIERARCHY_H
#define ADIT_ITEMIZE_HIERARCHY_H

#include "formats/record/baskets.h"

/*
 * Replaces each item by its group, from the column `level` of a table whose first column has the
 * items. `level` may be NULL if there is only one other. An item is looked up by its label, but
 * first by its entry in `codes`, if that has any.
 */
bool hierarchy_apply(struct basket_buffer *buffer, const struct dictionary *codes, const char *path,
                     const char *level);

#endif
