/* The columns of a matrix that only sum up the others. */
#ifndef ADIT_FEATURES_TOTALS_H
#define ADIT_FEATURES_TOTALS_H

#include "lib/features/matrix.h"

/* Leaves out those with each row's total or mean. The matrix is dense, and has no bits yet. */
void totals_drop(struct table *matrix);

#endif
