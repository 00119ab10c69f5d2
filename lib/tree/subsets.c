/* Merges a feature's values greedily. The order of the groups settles ties, and orders the
 * branches. */
#include "lib/tree/crosstab.h"

#define LEAST_IMPROVEMENT 0.00001

struct group {
    double *weights; /* for each class */
    double total;
    float information;
};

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
                      information_of(split, list->criteria) / list->table->site->bud->weight);
}

static struct group unite(const struct grouping *list, size_t i, size_t j, double *weights)
{
    const struct site *site = list->table->site;

    for (uint32_t s = 0; s < site->bud->share_count; s++) {
        uint32_t c = site->bud->shares[s].class;
        weights[c] = list->groups[i].weights[c] + list->groups[j].weights[c];
    }
    return (struct group){weights, list->groups[i].total + list->groups[j].total,
                          class_information(site, weights)};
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
            (struct group){weights, table->totals[row], class_information(table->site, weights)};
    }
}

static bool is_pure(const struct group *group, uint32_t class)
{
    return (float)group->weights[class] >= (float)group->total - 0.1;
}

/* Says whether it merged any. */
static bool pool_pure_groups(struct grouping *list)
{
    const struct bud *bud = list->table->site->bud;
    size_t before = list->count;

    for (size_t i = 0; i < list->count; i++) {
        const struct share *share = bud->shares;
        while (share + 1 < bud->shares + bud->share_count &&
               (float)list->groups[i].weights[share->class] < 0.1)
            share++;
        if (!is_pure(&list->groups[i], share->class))
            continue;
        for (size_t j = i + 1; j < list->count;)
            if (is_pure(&list->groups[j], share->class))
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

struct test crosstab_subsets(const struct crosstab *table, struct test ordinary, uint32_t size,
                             uint32_t *routes, uint32_t *branches)
{
    const struct criteria *criteria = table->site->criteria;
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
