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

/* Follows the enum, and ends with a zeroed one. */
extern const struct column_spec rule_columns[];

/* Those columns, over the labels `items`. */
void rule_schema_init(struct schema *schema, struct table *items);

/* Whether the records are rules that still have those columns, in their places, and no more. */
bool rules_recognise(const struct head *head);

/*
 * Of the side table `item_counts`, which rules have under --per-item: the name `item` and the
 * `count` of each item that may be a consequent, the most frequent first.
 */
extern const struct column_spec item_count_columns[];

/* Why a search stopped, from the best reason to the worst. */
enum ending { ENDING_PROVED, ENDING_CONVERGED, ENDING_ITERATIONS, ENDING_WORK, ENDING_TIME };

/* The side table `summary`, which says how the search went. */
struct rule_summary {
    uint32_t baskets;
    size_t rules;
    enum ending ending;
    bool length_limited;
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

#endif
