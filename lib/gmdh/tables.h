/* The side tables that tell how good a regression is. */
#ifndef ADIT_GMDH_TABLES_H
#define ADIT_GMDH_TABLES_H

#include "lib/gmdh/lineage.h"
#include "lib/gmdh/solution.h"

struct table *table_of_summary(const struct solution *solution, const struct lineage *lineage,
                               const struct terms *terms, const struct rows *rows);

/* The first `count` of the ranking. */
struct table *table_of_models(const struct lineage *lineage, const uint32_t *ranking, size_t count,
                              const struct equations *equations, const struct terms *terms,
                              const struct rows *rows);

#endif
