/* Values that a miner takes as they are, though their author may have meant something else. */
#ifndef ADIT_FEATURES_SUSPECTS_H
#define ADIT_FEATURES_SUSPECTS_H

#include <math.h>

#include "lib/base/dictionary.h"
#include "lib/base/name_list.h"

/* The two least and the two greatest of a column's distinct numbers, the outermost first. */
struct extremes {
    double low[2];
    double high[2];
};

#define NO_EXTREMES ((struct extremes){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

/* Takes `count` numbers that lie `step` apart, and passes over NaN. */
void extremes_add(struct extremes *extremes, const double *numbers, size_t count, size_t step);

/* Start from zero. */
struct suspects {
    struct name_list sentinels;
    struct name_list cases;
};

/* Notes a number such as -9999 that stands apart from the rest of its column. */
void suspects_check_numbers(struct suspects *suspects, struct text column,
                            const struct extremes *extremes);

/* Notes the first two of a category's values that differ only in case. */
void suspects_check_values(struct suspects *suspects, struct text column,
                           const struct dictionary *values);

/* Warns once of each sort, and frees them. */
void suspects_report(struct suspects *suspects);

#endif
