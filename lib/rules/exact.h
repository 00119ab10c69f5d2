/* Branch and bound over every consequent, and for each over every antecedent. */
#ifndef ADIT_RULES_EXACT_H
#define ADIT_RULES_EXACT_H

#include "lib/rules/search_state.h"

/* Rules that have been found already set the cutoff. Fails only if the result cannot fit. */
bool exact_search(struct search_state *state);

/* The same, if it takes no more than `budget` of work. If not, it is false and changes nothing. */
bool exact_attempt(struct search_state *state, double budget);

#endif
