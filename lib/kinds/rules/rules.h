/* The records of the kind "rules". */
#ifndef ADIT_KINDS_RULES_RULES_H
#define ADIT_KINDS_RULES_RULES_H

#include "lib/kinds/kind.h"

enum {
    RULE_ANTECEDENT,
    RULE_CONSEQUENT,
    RULE_COUNT,
    RULE_ANTECEDENT_COUNT,
    RULE_CONSEQUENT_COUNT,
    RULE_SUPPORT,
    RULE_CONFIDENCE,
    RULE_LIFT,
    RULE_LEVERAGE,
    RULE_FITNESS,
    RULE_COLUMNS
};

/* Follows the enum, and ends in NULL. */
extern const char *const rule_column_names[];

/* Those columns, over the labels `items`. */
void rule_schema_init(struct schema *schema, struct table *items);

/* Whether the records are rules that still have those columns, in their places, and no more. */
bool rules_recognise(const struct head *head);

/* For records that rules_recognise. */
extern const struct print_style rules_style;
text_function rules_put_view;

#endif
