#include "lib/kinds/rules/rules.h"

const struct column_spec rule_columns[] = {
    {"antecedent", TYPE_SET},
    {"consequent", TYPE_SET},
    {"count", TYPE_INT},
    {"antecedent_count", TYPE_INT},
    {"consequent_count", TYPE_INT},
    {"support", TYPE_FLOAT},
    {"confidence", TYPE_FLOAT},
    {"lift", TYPE_FLOAT},
    {"leverage", TYPE_FLOAT},
    {"fitness", TYPE_FLOAT},
    {0},
};

const struct column_spec item_count_columns[] = {{"item", TYPE_STRING}, {"count", TYPE_INT}, {0}};

enum { BASKETS, RULES, PROVED, LENGTH_LIMITED, ENDING };

static const struct column_spec summary_columns[] = {
    {"baskets", TYPE_INT},        {"rules", TYPE_INT},     {"proved", TYPE_INT},
    {"length_limited", TYPE_INT}, {"ending", TYPE_STRING}, {0}};
static const char *const endings[] = {"proved", "converged", "iterations", "work", "time"};

void rule_schema_init(struct schema *schema, struct table *items)
{
    for (const struct column_spec *column = rule_columns; column->name; column++)
        if (column->type == TYPE_SET)
            schema_add_labelled(schema, column->name, TYPE_SET, items);
        else
            schema_add(schema, column->name, column->type, ROLE_ANNOTATION);
}

bool rules_recognise(const struct head *head)
{
    return strcmp(head->kind, "rules") == 0 && schema_follows(&head->schema, rule_columns);
}

struct table *rule_summary_write(struct rule_summary summary)
{
    struct table *table = table_create_report("summary", summary_columns);

    column_add_text(batch_column(&table->records, ENDING), text_of(endings[summary.ending]));
    table_add_numbers(table, (double[]){summary.baskets, (double)summary.rules,
                                        summary.ending == ENDING_PROVED, summary.length_limited});
    return table;
}

bool rule_summary_read(const struct table *table, struct rule_summary *summary)
{
    if (!table || !schema_follows(&table->schema, summary_columns) || table->records.count != 1)
        return fail("the rules come without their summary");
    const struct batch *records = &table->records;

    *summary = (struct rule_summary){
        (uint32_t)batch_column(records, BASKETS)->integers.at[0],
        .length_limited = batch_column(records, LENGTH_LIMITED)->integers.at[0] != 0};
    while (summary->ending < ENDING_TIME &&
           !text_is(column_text(batch_column(records, ENDING), 0), endings[summary->ending]))
        summary->ending++;
    return true;
}
