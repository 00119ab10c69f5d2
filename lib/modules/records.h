/* Modules as records of the kind "biclusters". */
#ifndef ADIT_MODULES_RECORDS_H
#define ADIT_MODULES_RECORDS_H

#include "lib/features/scale.h"
#include "lib/modules/search.h"

/* The modules, with the matrix and a summary as side tables. `input` is what it was read from. */
struct reader *modules_records(const struct module_search *search, struct table *matrix,
                               enum scale scale, const struct reader *input);

#endif
