/* Measures given rules in other baskets, with no search. */
#ifndef ADIT_RULES_RECOUNT_H
#define ADIT_RULES_RECOUNT_H

#include "lib/rules/mine.h"

/*
 * Reads all of `input`, and gives the rules of the file at `path`, in their order. That is a stream
 * or a table, with the columns `antecedent` and `consequent`.
 */
struct reader *rules_recount(struct reader *input, const char *path,
                             const struct rule_options *options);

#endif
