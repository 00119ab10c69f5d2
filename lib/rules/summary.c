#include "lib/rules/summary.h"

enum { BASKETS, RULES, PROVED, LENGTH_LIMITED, ENDING };

static const struct column_spec headings[] = {{"baskets", TYPE_INT},   {"rules", TYPE_INT},
                                              {"proved", TYPE_INT},    {"length_limited", TYPE_INT},
                                              {"ending", TYPE_STRING}, {0}};
static const char *const endings[] = {"proved", "converged", "iterations", "work", "time"};

struct table *rule_summary_write(struct rule_summary summary)
{
    struct table *table = table_create_report("summary", headings);

    column_add_text(batch_column(&table->records, ENDING), text_of(endings[summary.ending]));
    table_add_numbers(table, (double[]){summary.baskets, (double)summary.rules,
                                        summary.ending == ENDING_PROVED, summary.length_limited});
    return table;
}

bool rule_summary_read(const struct table *table, struct rule_summary *summary)
{
    if (!table || !schema_follows(&table->schema, headings) || table->records.count != 1)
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
