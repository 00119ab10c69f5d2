/* Signs that a wide table is not what its items would make it seem. */
#ifndef ADIT_ITEMIZE_WIDE_CHECKS_H
#define ADIT_ITEMIZE_WIDE_CHECKS_H

#include "lib/itemize/itemize.h"
#include "lib/itemize/variable.h"

/* Warns of them, in variables that have been read. */
void variables_check(const variable_array *variables, const struct reader *input,
                     const struct itemize_options *options);

#endif
