/* Tables whose cells only say whether their column's item is in the basket. */
#ifndef ADIT_ITEMIZE_PRESENCE_H
#define ADIT_ITEMIZE_PRESENCE_H

#include "lib/itemize/variable.h"

/* What all the cells are, or NULL if they are values in their own right. */
const char *presence_guess(const variable_array *variables, const struct batch *rows);

/* Whether the cells are only 0 and 1, true and false, or t and f. */
bool presence_is_one_hot(const variable_array *variables);

/* Whether a column of text has one tick among blanks, which a reader takes for a row's name. */
bool presence_is_lone_tick(const struct column *column);

/* Leaves a read variable with the code 0 where its item is present, and NO_CODE elsewhere. */
void presence_recode(struct variable *variable, const struct batch *rows);

/* A number under a heading such as store_id is no quantity. */
static inline bool variable_is_numbered_category(const struct variable *variable)
{
    return variable->category && type_is_number(variable->selector.type);
}

#endif
