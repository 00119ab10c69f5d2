/* What a fit does about missing numbers. */
#ifndef ADIT_GMDH_GAPS_H
#define ADIT_GMDH_GAPS_H

#include "lib/gmdh/solution.h"

/* Gives each source that has gaps its median, without which none of its terms can be computed. */
bool gaps_find_fills(struct inputs *inputs, struct rows *rows);

/* Whether it fits the complete rows exactly. */
bool gaps_aside_is_exact(const struct solution *solution, const struct rows *rows);

/* Weighs the rows with gaps by how much worse they fit, if that at least halves their weight. */
bool gaps_weigh(const struct solution *solution, const struct terms *terms, struct rows *rows);

#endif
