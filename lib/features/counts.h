/* Counts of sequencing reads, in which a sample's depth would otherwise pass for a signal. */
#ifndef ADIT_FEATURES_COUNTS_H
#define ADIT_FEATURES_COUNTS_H

#include "lib/features/matrix.h"

/* Whether it names a summary row of htseq-count or STAR, such as __no_feature. */
bool is_summary_row(struct text name);

/* Leaves out the summary rows, and says whether there were any. */
bool counts_drop_summary_rows(struct table *matrix);

/*
 * Whether it has many rows of whole numbers from 0 up, and a few rows hold the most, or else it is
 * sparse.
 */
bool counts_are_likely(const struct table *matrix);

/*
 * Whether much of the variation within the rows comes from whole columns being higher or lower. No
 * value may be negative.
 */
bool counts_differ_in_depth(const struct table *matrix);

/*
 * Turns each count into log2(1 + count / depth), and says so. Columns of zeros
 * have no depth, and are left out. The matrix has no bits yet.
 */
bool counts_normalize(struct table *matrix);

#endif
