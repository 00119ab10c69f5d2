/* The default search, which tries to better the linear model with shapes and their products. */
#ifndef ADIT_GMDH_SHAPES_H
#define ADIT_GMDH_SHAPES_H

#include "lib/gmdh/solution.h"

/*
 * Takes the sample, and searches it. If a formula is clearly better than the line, it lists its
 * terms in `better`, which it has added to the others, and sets the link and the rows' weights.
 */
bool shapes_search(index_array *better, const struct solution *line, struct terms *terms,
                   struct rows *rows, struct sample *sample);

/*
 * Products explode away from the data, and so does exp. This sets limits for the sources that reach
 * them, and for the result if there are any.
 */
void shapes_hold(const struct terms *terms, const index_array *chosen);

#endif
