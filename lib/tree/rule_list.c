/* Finds one rule after another, each among the rows that the earlier ones leave uncovered. */
#include "lib/kinds/classes/shrink.h"
#include "lib/tree/chance.h"
#include "lib/tree/class_tests.h"
#include "lib/tree/forest_grow.h"

enum { MOST_CONDITIONS = 3 };

#define RULE_CHARGE 1.0

/* A rule's cases are joined by so many that are like the uncovered, or by this share of all. */
#define PRIOR_CASES 20.0
#define PRIOR_SHARE 0.05

struct rule {
    struct forest_node conditions[MOST_CONDITIONS];
    size_t length;
    size_t covered; /* the first of the uncovered rows */
    double gain;
    double charge;
};

struct rule_list {
    struct class_search *search;
    size_t classes;
    double prior_cases;
    struct row_range uncovered;
    double *uncovered_weights; /* of each class */
    double *weights;
};

/* The best of each length, or with none of any merit the rule without a condition. */
static struct rule find_rule(const struct rule_list *list)
{
    struct rule rule = {.covered = list->uncovered.count};
    struct row_range rows = list->uncovered;
    double charge = RULE_CHARGE;
    double merit = 0;

    for (size_t length = 1; length <= MOST_CONDITIONS; length++) {
        struct class_test test =
            class_search_condition(list->search, rows, list->uncovered_weights, charge);
        if (forest_is_leaf(&test.node))
            break;
        rule.conditions[length - 1] = test.node;
        rows.count = class_search_divide(list->search, rows, &test.node);
        charge = test.charge;
        if (test.merit <= merit)
            continue;
        merit = test.merit;
        rule.length = length;
        rule.covered = rows.count;
        rule.gain = test.gain;
        rule.charge = test.charge;
    }
    return rule;
}

static struct forest_tree tree_of_rule(const struct rule_list *list, const struct rule *rule)
{
    struct row_range rows = {list->uncovered.first, rule->covered};
    double weight = class_search_weigh(list->search, rows, list->weights);
    struct forest_tree tree = {0};
    double *probabilities = array_resize(&tree.probabilities, list->classes);

    for (size_t i = 0; i < rule->length; i++) {
        struct forest_node node = rule->conditions[i];
        node.otherwise = (uint32_t)rule->length + 1;
        node.weight = (float)weight;
        node.gain = (float)(rule->gain / (double)rule->length);
        array_push(&tree.nodes, node);
    }
    array_push(&tree.nodes, (struct forest_node){.feature = NO_FEATURE, .weight = (float)weight});
    shrink_root(probabilities, list->uncovered_weights, list->classes);
    for (size_t k = 0; k < list->classes; k++)
        probabilities[k] = (list->weights[k] + list->prior_cases * probabilities[k]) /
                           (weight + list->prior_cases);
    return tree;
}

/* What a rule gains beyond chance. */
static double evidence_of(const struct rule_list *list, const struct rule *rule,
                          const struct binned_table *table)
{
    double share = (double)rule->covered / (double)list->uncovered.count;

    if (!rule->length)
        return 0;
    return fmax(rule->gain - rule->charge - (double)rule->length * chance_of_columns(table) -
                    chance_of_classes(list->uncovered_weights, list->classes, share),
                0);
}

/* Gives the evidence of all the rules. */
static double add_rules(struct forest *forest, struct rule_list *list, const struct forest_job *job,
                        size_t most_rules)
{
    double evidence = 0;

    list->uncovered = (struct row_range){0, job->rows->count};
    double cases = class_search_weigh(list->search, list->uncovered, list->uncovered_weights);
    list->prior_cases = fmin(PRIOR_CASES, PRIOR_SHARE * cases);
    while (list->uncovered.count) {
        struct rule rule = forest->trees.count + 1 == most_rules
                               ? (struct rule){.covered = list->uncovered.count}
                               : find_rule(list);
        evidence += evidence_of(list, &rule, job->table);
        array_push(&forest->trees, tree_of_rule(list, &rule));
        list->uncovered.first += rule.covered;
        list->uncovered.count -= rule.covered;
        for (size_t k = 0; k < list->classes; k++)
            list->uncovered_weights[k] -= list->weights[k];
    }
    return evidence;
}

void grow_rule_list(struct forest *forest, const struct forest_job *job)
{
    struct rule_list list = {class_search_create(job->table, job->rows),
                             .classes = job->table->classes};

    ALLOCATE(list.uncovered_weights, list.classes);
    ALLOCATE(list.weights, list.classes);
    if (add_rules(forest, &list, job, job->most_leaves) < LEAST_EVIDENCE) {
        forest_truncate(forest, 0);
        add_rules(forest, &list, job, 1);
    }
    class_search_free(list.search);
    free(list.uncovered_weights);
    free(list.weights);
}
