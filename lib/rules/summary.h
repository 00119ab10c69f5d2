/* The side table that says how a search for rules went. */
#ifndef ADIT_RULES_SUMMARY_H
#define ADIT_RULES_SUMMARY_H

#include "formats/record/table.h"
#include "lib/rules/search_state.h"

struct rule_summary {
    uint32_t baskets;
    size_t rules;
    enum ending ending;
    bool length_limited;
};

struct table *rule_summary_write(struct rule_summary summary);

/* `table` may be NULL. */
bool rule_summary_read(const struct table *table, struct rule_summary *summary);

#endif
