/* Chooses each column's bins, and puts its values in them. */
#ifndef ADIT_TREE_BINNING_H
#define ADIT_TREE_BINNING_H

#include "lib/tree/binned_table.h"

/* Fills zeroed columns and empty features, one for each of the set's, whose values it frees. */
bool bin_columns(struct binned_column *columns, struct binned_features *features,
                 struct training_set *set);

#endif
