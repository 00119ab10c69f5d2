/* The best test of a category: with a branch for each value, or for each subset of its values. */
#include "lib/base/sort.h"
#include "lib/tree/candidate.h"

#define LEAST_IMPROVEMENT 0.00001

enum { FEW_CELLS = 1024 };

/* The weight of each class for each value of a discrete feature, at one node. */
struct crosstab {
    const struct split_node *here;
    size_t count;           /* of rows: values that are absent may have none */
    const uint32_t *values; /* of each row, ascending */
    double *cells;          /* a row has one for every class */
    double *totals;
    float known;
    float unknown;
    float base; /* the information of the known cases, for each unit of weight */
};

/* From the sum of the groups' T. */
static float crosstab_gain(const struct crosstab *table, float groups)
{
    return (1 - table->unknown / table->here->node->weight) * (table->base - groups / table->known);
}

/* Gives each code a row, the unknown last. Of very many, only those that occur get one. */
static size_t assign_rows(const struct split_node *here, const struct coded_feature *feature,
                          struct test_scratch *scratch)
{
    const struct sorted_rows *cases = here->cases;
    bool all = feature->size <= cases->count ||
               (size_t)feature->size * here->criteria->set->target.size <= FEW_CELLS;
    size_t count = all ? feature->size : cases->count;
    uint32_t *values = array_resize(&scratch->values, count + 1);

    for (uint32_t i = 0; i < count; i++)
        values[i] = all ? i : feature->codes.at[cases->rows[i]];
    values[count++] = feature->size;
    count = all ? count : indices_sort_distinct(values, count);
    array_pad(&scratch->slots, (size_t)feature->size + 1);
    for (uint32_t row = 0; row < count; row++)
        scratch->slots.at[values[row]] = row;
    return count - 1;
}

static void count_cells(const struct split_node *here, const struct coded_feature *feature,
                        const uint32_t *slots, double *cells)
{
    const struct sorted_rows *cases = here->cases;
    size_t classes = here->criteria->set->target.size;

    for (size_t i = 0; i < cases->count; i++)
        cells[slots[feature_code(feature, cases->rows[i])] * classes + cases->classes[i]] +=
            cases->weights ? cases->weights[i] : 1;
}

static struct crosstab tabulate(const struct split_node *here, const struct coded_feature *feature,
                                struct test_scratch *scratch)
{
    const struct draft_node *node = here->node;
    size_t classes = here->criteria->set->target.size;
    size_t count = assign_rows(here, feature, scratch);
    struct crosstab table = {here, count, scratch->values.at,
                             array_resize(&scratch->cells, (count + 1) * classes),
                             .totals = array_resize(&scratch->totals, count + 1)};
    double known = 0;
    double phis = 0;

    memset(table.cells, 0, (count + 1) * classes * sizeof *table.cells);
    memset(table.totals, 0, (count + 1) * sizeof *table.totals);
    count_cells(here, feature, scratch->slots.at, table.cells);
    for (uint32_t i = 0; i < node->class_count; i++) {
        const double *column = table.cells + node->class_weights[i].class;
        double weight = 0;
        for (size_t row = 0; row < count; row++) {
            weight += column[row * classes];
            table.totals[row] += column[row * classes];
        }
        table.totals[count] += column[count * classes];
        known += weight;
        phis += phi(here->criteria, (float)weight);
    }
    table.known = (float)known;
    table.unknown = (float)table.totals[count];
    table.base = known > 0 ? (float)((phi(here->criteria, table.known) - phis) / table.known) : 0;
    return table;
}

/* With a branch for each value, two of which must have the weight `least`. */
static struct test ordinary_test(const struct crosstab *table, size_t least)
{
    const struct split_node *here = table->here;
    struct information split = {0};
    size_t heavy = 0;
    float groups = 0;

    for (size_t row = 0; row < table->count; row++)
        heavy += (float)table->totals[row] >= (float)least;
    information_add(&split, here->criteria, table->unknown);
    for (size_t row = 0; row < table->count && (heavy >= 2 || here->criteria->subsets); row++) {
        if (table->totals[row] > 0) {
            groups +=
                class_information(here, table->cells + row * here->criteria->set->target.size);
            information_add(&split, here->criteria, table->totals[row]);
        }
    }
    return (struct test){.gain = heavy < 2 ? NO_GAIN : crosstab_gain(table, groups),
                         .split = information_of(split, here->criteria) / here->node->weight,
                         .exhausted = heavy < 2};
}

struct group {
    double *weights; /* for each class */
    double total;
    float information;
};

/* Values, as they are merged greedily. The order of the groups settles ties, and orders the
 * branches. */
struct grouping {
    const struct crosstab *table;
    const struct criteria *criteria;
    struct group groups[MAX_SUBSET_VALUES];
    size_t count;
    uint32_t group_of[MAX_SUBSET_VALUES]; /* for each value; NO_BRANCH for the rest */
    uint32_t size;
};

struct figures {
    float gain;
    float split;
    float score;
};

static struct figures with_score(const struct criteria *criteria, float gain, float split)
{
    struct figures figures = {gain, split, NO_GAIN};

    if (criteria->by_gain && gain > -EPSILON && split > 0)
        figures.score = gain;
    if (!criteria->by_gain && gain > 0 && split > EPSILON)
        figures.score = gain / split;
    return figures;
}

/*
 * Of the list as it would be with `merged` in the place `i` and without `j`; or
 * as it is, for NULL.
 */
static struct figures measure(const struct grouping *list, const struct group *merged, size_t i,
                              size_t j, size_t least)
{
    struct information split = {0};
    size_t heavy = 0;
    float sum = 0;

    information_add(&split, list->criteria, list->table->unknown);
    for (size_t g = 0; g < list->count - (merged != NULL); g++) {
        const struct group *group =
            merged && g == i ? merged : &list->groups[merged && g == j ? list->count - 1 : g];
        heavy += (float)group->total >= (float)least;
        sum += group->information;
        information_add(&split, list->criteria, group->total);
    }
    return with_score(list->criteria, heavy < 2 ? NO_GAIN : crosstab_gain(list->table, sum),
                      information_of(split, list->criteria) / list->table->here->node->weight);
}

static struct group unite(const struct grouping *list, size_t i, size_t j, double *weights)
{
    const struct split_node *here = list->table->here;

    for (uint32_t s = 0; s < here->node->class_count; s++) {
        uint32_t c = here->node->class_weights[s].class;
        weights[c] = list->groups[i].weights[c] + list->groups[j].weights[c];
    }
    return (struct group){weights, list->groups[i].total + list->groups[j].total,
                          class_information(here, weights)};
}

static void merge(struct grouping *list, size_t i, size_t j)
{
    list->groups[i] = unite(list, i, j, list->groups[i].weights);
    list->groups[j] = list->groups[--list->count];
    for (uint32_t value = 0; value < list->size; value++) {
        uint32_t *group = &list->group_of[value];
        *group = *group == j ? (uint32_t)i : *group == list->count ? (uint32_t)j : *group;
    }
}

static void list_values(struct grouping *list)
{
    const struct crosstab *table = list->table;

    memset(list->group_of, 0xff, sizeof list->group_of);
    for (size_t row = 0; row < table->count; row++) {
        double *weights = table->cells + row * list->criteria->set->target.size;
        if ((float)table->totals[row] <= 0.5)
            continue;
        list->group_of[table->values[row]] = (uint32_t)list->count;
        list->groups[list->count++] =
            (struct group){weights, table->totals[row], class_information(table->here, weights)};
    }
}

static bool is_pure(const struct group *group, uint32_t class)
{
    return (float)group->weights[class] >= (float)group->total - 0.1;
}

/* Says whether it merged any. */
static bool pool_pure_groups(struct grouping *list)
{
    const struct draft_node *node = list->table->here->node;
    size_t before = list->count;

    for (size_t i = 0; i < list->count; i++) {
        const struct class_weight *entry = node->class_weights;
        while (entry + 1 < node->class_weights + node->class_count &&
               (float)list->groups[i].weights[entry->class] < 0.1)
            entry++;
        if (!is_pure(&list->groups[i], entry->class))
            continue;
        for (size_t j = i + 1; j < list->count;)
            if (is_pure(&list->groups[j], entry->class))
                merge(list, i, j);
            else
                j++;
    }
    return list->count < before;
}

/* Gives how many groups are heavy enough. Of fewer than three, the heaviest may not merge. */
static size_t count_heavy(const struct grouping *list, size_t *barred)
{
    size_t heavy = 0;
    size_t heaviest = 0;

    for (size_t g = 0; g < list->count; g++) {
        heavy += (float)list->groups[g].total >= (float)list->criteria->least;
        heaviest =
            (float)list->groups[g].total > (float)list->groups[heaviest].total ? g : heaviest;
    }
    *barred = heavy < 3 ? heaviest : SIZE_MAX;
    return heavy;
}

/*
 * Merges the best pair, unless it is time to stop.
 * A pair is preferred that keeps the gain `half`.
 */
static bool merge_best_pair(struct grouping *list, struct figures *current, float half,
                            double *scratch)
{
    size_t barred;
    bool forced = count_heavy(list, &barred) < 2 || list->criteria->by_gain;
    struct figures best = {.gain = NO_GAIN};
    size_t pair[2] = {0};

    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = i + 1; j < list->count && i != barred; j++) {
            if (j == barred)
                continue;
            struct group merged = unite(list, i, j, scratch);
            struct figures own = measure(list, &merged, i, j, 1);
            if (own.score >= best.score || (own.gain >= half && best.gain < half) ||
                (!pair[1] && forced)) {
                best = own;
                pair[0] = i;
                pair[1] = j;
            }
        }
    }
    if (!pair[1] || (!forced && best.score < current->score + LEAST_IMPROVEMENT))
        return false;
    merge(list, pair[0], pair[1]);
    *current = best;
    return true;
}

/* Merges values into subsets, starting from the test `ordinary`, which has a branch for each. */
static struct test crosstab_subsets(const struct crosstab *table, struct test ordinary,
                                    uint32_t size, uint32_t *routes, uint32_t *branches)
{
    const struct criteria *criteria = table->here->criteria;
    struct grouping list = {table, criteria, .size = size};
    struct figures current = with_score(criteria, ordinary.gain, ordinary.split);
    double *scratch =
        table->cells + table->count * criteria->set->target.size; /* the unknowns' row */

    list_values(&list);
    if (pool_pure_groups(&list))
        current = measure(&list, NULL, 0, 0, 1);
    for (float half = current.gain / 2;
         list.count > 2 && merge_best_pair(&list, &current, half, scratch);)
        continue;
    if (routes)
        *branches = (uint32_t)list.count;
    for (uint32_t value = 0; routes && value < size; value++) {
        routes[value] = MIN(list.group_of[value], (uint32_t)list.count);
        *branches = MAX(*branches, routes[value] + 1);
    }
    return (struct test){
        .gain = current.score > 0 ? measure(&list, NULL, 0, 0, criteria->least).gain : NO_GAIN,
        .split = current.split};
}

struct test test_values(const struct split_node *here, const struct coded_feature *feature,
                        struct test_scratch *scratch, uint32_t *routes, uint32_t *branches)
{
    struct crosstab table = tabulate(here, feature, scratch);

    if (!tests_subsets(here->criteria, feature))
        return ordinary_test(&table, here->criteria->least);
    if (table.known < EPSILON)
        return (struct test){.gain = NO_GAIN, .exhausted = true};
    return crosstab_subsets(&table, ordinary_test(&table, 1), feature->size, routes, branches);
}

void test_scratch_free(struct test_scratch *scratch)
{
    real_array *reals[] = {&scratch->known, &scratch->left,  &scratch->right, &scratch->zeros,
                           &scratch->phis,  &scratch->cells, &scratch->totals};

    for (size_t i = 0; i < COUNT_OF(reals); i++)
        array_free(reals[i]);
    array_free(&scratch->tallies);
    array_free(&scratch->stretches);
    array_free(&scratch->starts);
    array_free(&scratch->near_cuts);
    array_free(&scratch->values);
    array_free(&scratch->slots);
}
