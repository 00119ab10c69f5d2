/* Zeroed doubles on a cache line, whose pages the whole team has brought in. */
#ifndef ADIT_GMDH_SLAB_H
#define ADIT_GMDH_SLAB_H

#include <stddef.h>

/* Gives the doubles, and sets `*block` to what must be freed. */
double *slab_reserve(void **block, size_t count);

#endif
