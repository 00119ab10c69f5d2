/* The items of an earlier run, which show how it read each column of a wide table. */
#ifndef ADIT_ITEMIZE_EARLIER_H
#define ADIT_ITEMIZE_EARLIER_H

#include "lib/itemize/variable.h"

/* Gives each variable the values that it has among the items of that stream, if it has any. */
bool earlier_read(const char *path, variable_array *variables, bool *presence);

#endif
