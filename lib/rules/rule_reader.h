/* Gives a finished state's rules as records. */
#ifndef ADIT_RULES_RULE_READER_H
#define ADIT_RULES_RULE_READER_H

#include "formats/record/reader.h"
#include "lib/rules/search_state.h"

/* Takes the search's rules. `from` is the baskets' head, and `items` names their items. */
struct reader *rule_reader_open(struct search_state *state, const struct head *from,
                                struct table *items);

#endif
