#include "lib/kinds/rules/rules.h"

const char *const rule_column_names[] = {
    "antecedent",       "consequent", "count",      "antecedent_count",
    "consequent_count", "support",    "confidence", "lift",
    "leverage",         "fitness",    NULL};

static enum type type_of(size_t column)
{
    return column < RULE_COUNT ? TYPE_SET : column < RULE_SUPPORT ? TYPE_INT : TYPE_FLOAT;
}

void rule_schema_init(struct schema *schema, struct table *items)
{
    for (size_t c = 0; c < RULE_COLUMNS; c++)
        if (type_of(c) == TYPE_SET)
            schema_add_labelled(schema, rule_column_names[c], TYPE_SET, items);
        else
            schema_add(schema, rule_column_names[c], type_of(c), ROLE_ANNOTATION);
}

bool rules_recognise(const struct head *head)
{
    const struct schema *schema = &head->schema;
    bool fits = strcmp(head->kind, "rules") == 0 && schema->count == RULE_COLUMNS;

    for (size_t c = 0; fits && c < RULE_COLUMNS; c++)
        fits = schema->at[c]->type == type_of(c) &&
               strcmp(schema->at[c]->name, rule_column_names[c]) == 0;
    return fits;
}
