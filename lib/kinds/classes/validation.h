/* How far a model of classes can be trusted, by the figures of its side table `summary`. */
#ifndef ADIT_KINDS_CLASSES_VALIDATION_H
#define ADIT_KINDS_CLASSES_VALIDATION_H

#include "lib/kinds/kind.h"

/* A sentence or two, which belong to the pool. */
const char *phrase_validation(string_array *pool, const struct head *model);

#endif
