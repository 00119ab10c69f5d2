/* The final model in its two written forms. */
#ifndef ADIT_GMDH_EXPAND_H
#define ADIT_GMDH_EXPAND_H

#include "lib/gmdh/solution.h"

/*
 * Completes the inputs' formula, and multiplies it out into `raw`, in order of degree. A
 * coefficient that is too large or too small for a double is not finite.
 */
void solution_expand(const struct solution *solution, const struct terms *terms,
                     const struct fit_settings *settings, struct polynomial *raw);

#endif
