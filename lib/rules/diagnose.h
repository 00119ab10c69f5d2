/* What a user should know about a search's rules, as warnings. */
#ifndef ADIT_RULES_DIAGNOSE_H
#define ADIT_RULES_DIAGNOSE_H

#include "lib/rules/mine.h"

/* Looks for proof, among the best of the longest rules, that the limit on length cost a rule. */
bool is_length_limited(const struct search_state *state);

/* Says what the search may have missed, or why it found nothing. */
void diagnose_search(const struct search_state *state, const struct rule_options *options);

/* Says how far the rules may be chance, given the first ones' p-values and the baskets' head. */
void diagnose_chance(const struct search_state *state, const real_array *p_values,
                     const struct head *from);

#endif
