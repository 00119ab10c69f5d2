/* What profiles leave out of a dense z: its missing cells, and its rows with many equal values. */
#ifndef ADIT_MODULES_EXCLUSIONS_H
#define ADIT_MODULES_EXCLUSIONS_H

#include "lib/modules/zscores.h"

struct exclusions {
    float *row_gaps, *col_gaps; /* 1 for a missing cell, laid out as z is; NULL if there is none */
    float *barred;              /* for each row, 0 or -INFINITY */
};

struct exclusions exclusions_find(const struct zscores *z);
void exclusions_free(struct exclusions *exclusions);

#endif
