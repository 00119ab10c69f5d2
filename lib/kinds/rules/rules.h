/* The records of the kind "rules". */
#ifndef ADIT_KINDS_RULES_RULES_H
#define ADIT_KINDS_RULES_RULES_H

#include "lib/kinds/kind.h"
#include "lib/kinds/model.h"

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
    RULE_P_VALUE, /* stored rules may end before this one */
    RULE_SIZE_LIFT,
    RULE_OLD_CONFIDENCE, /* only rules that were measured again have these two */
    RULE_OLD_LIFT,
    RULE_COLUMNS
};

#define USUAL_SIGNIFICANCE 0.05

/* Follows the enum, and ends with a zeroed one. */
extern const struct column_spec rule_columns[];

/* The first `count` of those columns, over the labels `items`. */
void rule_schema_init(struct schema *schema, size_t count, struct table *items);

/* Whether the records are rules that still have those columns, in their places, and no more. */
bool rules_recognise(const struct head *head);

/* Whether the baskets were the nodes of a graph, which are not independent. */
bool rules_are_of_graph(const struct head *head);

/* Whether they come from --rules, and so from no search. */
bool rules_were_measured_again(const struct head *head);

/* A rule to show, with the row of the same rule turned round; or its own, if there is none. */
struct rule_line {
    size_t row;
    size_t mirror;
};

typedef ARRAY(struct rule_line) rule_lines;

static inline size_t rule_lines_rules(const rule_lines *lines)
{
    size_t count = lines->count;

    for (size_t i = 0; i < lines->count; i++)
        count += lines->at[i].mirror != lines->at[i].row;
    return count;
}

/* Lists the first `most` rules that do not mirror an earlier one. The sets must be expanded. */
void rule_lines_find(rule_lines *lines, const struct column *antecedents,
                     const struct column *consequents, size_t most);

/*
 * Of the side table `item_counts`, which rules have under --per-item: the name `item` and the
 * `count` of each item that may be a consequent, the most frequent first.
 */
extern const struct column_spec item_count_columns[];

/* Why a search stopped, from the best reason to the worst; or that there was none. */
enum ending {
    ENDING_PROVED,
    ENDING_CONVERGED,
    ENDING_ITERATIONS,
    ENDING_WORK,
    ENDING_TIME,
    ENDING_NONE
};

/* The side table `summary`, which says how the search went. */
struct rule_summary {
    uint32_t baskets;
    size_t rules;
    enum ending ending;
    bool length_limited;
    double significance; /* the level at which every rule is sound; 0 if they are untested */
};

struct table *rule_summary_write(struct rule_summary summary);

/* `table` may be NULL. */
bool rule_summary_read(const struct table *table, struct rule_summary *summary);

/* For records that rules_recognise. */
extern const struct print_style rules_style;
text_function rules_put_view;

/* Sentences on what the search may have missed, for the top of a picture. */
const char *rules_caveats(string_array *pool, const struct head *head);

plot_function rules_plot;
join_function rules_join;
extern const struct model_kind rules_model;

#endif
