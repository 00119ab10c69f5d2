/* The choice of the final terms, on the training and validation rows pooled. */
#ifndef ADIT_GMDH_POLISH_H
#define ADIT_GMDH_POLISH_H

#include "lib/gmdh/equations.h"

/*
 * Drops and adds terms while the extended BIC of Chen and Chen falls. The terms ascend, before and
 * after, so the forced ones come first; those stay.
 */
void polish(index_array *terms, struct equations *equations, size_t forced);

#endif
