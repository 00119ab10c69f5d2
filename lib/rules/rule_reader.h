/* Turns rules into records of the kind "rules". */
#ifndef ADIT_RULES_RULE_READER_H
#define ADIT_RULES_RULE_READER_H

#include "lib/kinds/rules/rules.h"
#include "lib/rules/top_rules.h"

struct rule_list {
    struct goal goal;
    struct top_rules top; /* all of its entries are written, in their order */
    index_array labels;   /* for each item */

    /* The values of the columns from RULE_P_VALUE on. Those past the end of one are missing. */
    real_array later[RULE_COLUMNS - RULE_P_VALUE];
};

static inline real_array *rule_list_column(struct rule_list *list, size_t column)
{
    return &list->later[column - RULE_P_VALUE];
}

/*
 * Takes over the list, and writes its first `columns`. `from` is the baskets' head, and `items`
 * has the labels.
 */
struct reader *rule_reader_open(struct rule_list *list, size_t columns, const struct head *from,
                                struct table *items, struct rule_summary summary);
void rule_list_free(struct rule_list *list);

#endif
