#include "lib/kinds/rules/rules.h"

const struct column_spec rule_columns[] = {
    {"antecedent", TYPE_SET},       {"consequent", TYPE_SET},       {"count", TYPE_INT},
    {"antecedent_count", TYPE_INT}, {"consequent_count", TYPE_INT}, {"support", TYPE_FLOAT},
    {"confidence", TYPE_FLOAT},     {"lift", TYPE_FLOAT},           {"leverage", TYPE_FLOAT},
    {"fitness", TYPE_FLOAT},        {"p_value", TYPE_FLOAT},        {"size_lift", TYPE_FLOAT},
    {"old_confidence", TYPE_FLOAT}, {"old_lift", TYPE_FLOAT},       {0},
};

const struct column_spec item_count_columns[] = {{"item", TYPE_STRING}, {"count", TYPE_INT}, {0}};

enum { BASKETS, RULES, PROVED, LENGTH_LIMITED, ENDING, SIGNIFICANCE };

static const struct column_spec summary_columns[] = {{"baskets", TYPE_INT},
                                                     {"rules", TYPE_INT},
                                                     {"proved", TYPE_INT},
                                                     {"length_limited", TYPE_INT},
                                                     {"ending", TYPE_STRING},
                                                     {"significance", TYPE_FLOAT},
                                                     {0}};
static const char *const endings[] = {"proved", "converged", "iterations", "work", "time", "none"};

void rule_schema_init(struct schema *schema, size_t count, struct table *items)
{
    for (const struct column_spec *column = rule_columns; column < rule_columns + count; column++)
        if (column->type == TYPE_SET)
            schema_add_labelled(schema, column->name, TYPE_SET, items);
        else
            schema_add(schema, column->name, column->type, ROLE_ANNOTATION);
}

/* Whether the schema has the first `least` of the columns or more, and no other. */
static bool follows_start(const struct schema *schema, const struct column_spec *columns,
                          size_t least)
{
    for (size_t c = 0; c < schema->count; c++)
        if (!columns[c].name || strcmp(schema->at[c]->name, columns[c].name) != 0 ||
            schema->at[c]->type != columns[c].type)
            return false;
    return schema->count >= least;
}

bool rules_recognise(const struct head *head)
{
    return strcmp(head->kind, "rules") == 0 &&
           follows_start(&head->schema, rule_columns, RULE_P_VALUE);
}

bool rules_are_of_graph(const struct head *head)
{
    const struct stage *itemize = head_find_stage(head, "itemize");

    return itemize && stage_option(itemize, "--edges");
}

bool rules_were_measured_again(const struct head *head)
{
    const struct column *ending =
        table_texts(side_data_find(&head->side_data, "summary"), "ending");

    return ending && ending->count && text_is(column_text(ending, 0), endings[ENDING_NONE]);
}

static bool same_items(const struct column *a, size_t row, const struct column *b, size_t other)
{
    size_t size = column_size(a, row);

    return size && size == column_size(b, other) &&
           memcmp(column_indices(a, row), column_indices(b, other), size * sizeof(uint32_t)) == 0;
}

void rule_lines_find(rule_lines *lines, const struct column *antecedents,
                     const struct column *consequents, size_t most)
{
    size_t count = antecedents->count;
    bool comparable = antecedents->field->labels == consequents->field->labels;
    bool *taken = memory_zeroed(count, sizeof *taken);

    for (size_t row = 0; row < count && lines->count < most; row++) {
        struct rule_line line = {row, row};
        if (taken[row])
            continue;
        for (size_t other = row + 1; comparable && other < count && line.mirror == row; other++)
            if (!taken[other] && same_items(antecedents, row, consequents, other) &&
                same_items(consequents, row, antecedents, other))
                line.mirror = other;
        taken[line.mirror] = true;
        array_push(lines, line);
    }
    free(taken);
}

struct table *rule_summary_write(struct rule_summary summary)
{
    struct table *table = table_create_report("summary", summary_columns);

    column_add_text(batch_column(&table->records, ENDING), text_of(endings[summary.ending]));
    table_add_numbers(table, (double[]){summary.baskets, (double)summary.rules,
                                        summary.ending == ENDING_PROVED, summary.length_limited,
                                        summary.significance > 0 ? summary.significance : NAN});
    return table;
}

bool rule_summary_read(const struct table *table, struct rule_summary *summary)
{
    if (!table || !follows_start(&table->schema, summary_columns, SIGNIFICANCE) ||
        table->records.count != 1)
        return fail("the rules come without their summary");
    const struct batch *records = &table->records;

    *summary = (struct rule_summary){
        (uint32_t)batch_column(records, BASKETS)->integers.at[0],
        .length_limited = batch_column(records, LENGTH_LIMITED)->integers.at[0] != 0,
        .significance = number_at(table_numbers(table, "significance"), 0)};
    while (summary->ending < ENDING_NONE &&
           !text_is(column_text(batch_column(records, ENDING), 0), endings[summary->ending]))
        summary->ending++;
    return true;
}
