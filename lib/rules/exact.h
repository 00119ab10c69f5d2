/* Branch and bound over every consequent, and for each over every antecedent. */
#ifndef ADIT_RULES_EXACT_H
#define ADIT_RULES_EXACT_H

#include "lib/rules/quest.h"

/* Rules that are in the archive already set the bar. Fails only if the result cannot fit. */
bool exact_search(struct quest *quest);

/* The same, if it takes no more than `budget` of work. If not, it is false and changes nothing. */
bool exact_attempt(struct quest *quest, double budget);

#endif
