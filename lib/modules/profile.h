/* Grows levels into profiles: rows that follow one pattern p in some columns, z = u + v p. */
#ifndef ADIT_MODULES_PROFILE_H
#define ADIT_MODULES_PROFILE_H

#include "lib/modules/zscores.h"

/* With fewer columns than this, a matrix has no room for a profile. */
enum { PROFILE_MATRIX_COLS = 12 };

struct profiles;

/* For one search of z, which is dense. */
struct profiles *profiles_create(const struct zscores *z);

/* Starts from each level, and adds the profiles that hold to `found`. */
void profiles_grow(struct profiles *profiles, const module_array *levels, module_array *found);

void profiles_free(struct profiles *profiles);

#endif
