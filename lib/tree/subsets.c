/*
 * Groups the values of a category, by merging the best pair again and again. What each merger would
 * change is kept in a table, which gives a pair's score to within rounding. Only the pairs that may
 * win by that are measured as Release 8 would measure them.
 */
#include "lib/tree/crosstab.h"

#define LEAST_IMPROVEMENT 0.00001

struct group {
    double *weights; /* for each class */
    double total;
    float information;
    double phi; /* of the total */
};

/* What merging two groups adds to the sum of the groups' T, and to the sum of their phis. */
struct merger {
    float information;
    float phi;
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
    double *spare;          /* weights */
    struct merger *mergers; /* of i < j at i * size + j */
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

/* Two groups must have the weight `least`. */
static float gain_of(const struct grouping *list, size_t least)
{
    size_t heavy = 0;
    float sum = 0;

    for (size_t g = 0; g < list->count && heavy < 2; g++)
        heavy += (float)list->groups[g].total >= (float)least;
    for (size_t g = 0; g < list->count; g++)
        sum += list->groups[g].information;
    return heavy < 2 ? NO_GAIN : crosstab_gain(list->table, sum);
}

static float split_of(const struct grouping *list)
{
    struct information split = {0};

    information_add(&split, list->criteria, list->table->unknown);
    for (size_t g = 0; g < list->count; g++) {
        split.total += (float)list->groups[g].total;
        split.phis = (float)(split.phis + list->groups[g].phi);
    }
    return information_of(split, list->criteria) / list->table->here->node->weight;
}

static struct figures measure(const struct grouping *list)
{
    return with_score(list->criteria, gain_of(list, 1), split_of(list));
}

static struct group group_of_weights(const struct grouping *list, double *weights, double total)
{
    return (struct group){weights, total, class_information(list->table->here, weights),
                          phi(list->criteria, (float)total)};
}

static struct group unite(const struct grouping *list, size_t i, size_t j, double *weights)
{
    const struct split_node *here = list->table->here;

    for (uint32_t s = 0; s < here->node->class_count; s++) {
        uint32_t c = here->node->class_weights[s].class;
        weights[c] = list->groups[i].weights[c] + list->groups[j].weights[c];
    }
    return group_of_weights(list, weights, list->groups[i].total + list->groups[j].total);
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
        list->groups[list->count++] = group_of_weights(list, weights, table->totals[row]);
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

static struct merger *merger_of(const struct grouping *list, size_t i, size_t j)
{
    return &list->mergers[MIN(i, j) * list->size + MAX(i, j)];
}

static void note_merger(const struct grouping *list, size_t i, size_t j)
{
    const struct group *one = &list->groups[i];
    const struct group *other = &list->groups[j];
    struct group merged = unite(list, i, j, list->spare);

    *merger_of(list, i, j) =
        (struct merger){(float)((double)merged.information - one->information - other->information),
                        (float)(merged.phi - one->phi - other->phi)};
}

/* After `j` was merged into `i`, and the last group took its place. */
static void update_mergers(const struct grouping *list, size_t i, size_t j)
{
    for (size_t g = 0; g < list->count; g++)
        if (g != j && j < list->count)
            *merger_of(list, g, j) = *merger_of(list, g, list->count);
    for (size_t g = 0; g < list->count; g++)
        if (g != i)
            note_merger(list, g, i);
}

/*
 * Whatever its floats round to, a merger m leaves a gain of at most gain - rate * m.information,
 * and a split of at least split - m.phi / the node's weight.
 */
struct limits {
    double gain;
    double rate;
    double split;
};

static struct limits limits_of(const struct grouping *list)
{
    const struct crosstab *table = list->table;
    float weight = table->here->node->weight;
    double share = 1 - table->unknown / weight;
    double rounding = 0x1p-23 * (double)(list->count + 8); /* a float is added for each group */
    double total = table->unknown;
    double phis = phi(list->criteria, table->unknown);
    double sum = 0;

    for (size_t g = 0; g < list->count; g++) {
        sum += list->groups[g].information;
        total += list->groups[g].total;
        phis += list->groups[g].phi;
    }
    return (struct limits){
        share * (table->base - sum / table->known + rounding * (fabsf(table->base) + EPSILON)),
        share / table->known,
        (phi(list->criteria, (float)total) - phis) / weight - rounding * (log2f(weight) + 2)};
}

/*
 * A merger m may displace the best so far only if m.information - slope * m.phi <= for_score, or
 * m.information <= for_gain.
 */
struct shortlist {
    float slope;
    float for_score;
    float for_gain;
};

static struct shortlist shortlist_of(const struct grouping *list, struct limits limits,
                                     struct figures best, float half)
{
    double ratio = list->criteria->by_gain ? 0 : best.score;
    double needed = list->criteria->by_gain ? best.score : ratio * limits.split;

    if (best.score == NO_GAIN || limits.rate <= 0)
        return (struct shortlist){0, INFINITY, INFINITY};
    return (struct shortlist){(float)(ratio / list->table->here->node->weight / limits.rate),
                              (float)((limits.gain - needed) / limits.rate),
                              best.gain < half ? (float)((limits.gain - half) / limits.rate)
                                               : -INFINITY};
}

static bool is_shortlisted(struct shortlist shortlist, struct merger merger)
{
    return (merger.information - shortlist.slope * merger.phi <= shortlist.for_score) |
           (merger.information <= shortlist.for_gain);
}

/* Of the mergers of `i` with later groups. This loop vectorises. */
static uint32_t count_shortlisted(const struct grouping *list, struct shortlist shortlist, size_t i)
{
    const struct merger *mergers = list->mergers + i * list->size;
    uint32_t count = 0;

    for (size_t j = i + 1; j < list->count; j++)
        count += is_shortlisted(shortlist, mergers[j]);
    return count;
}

/* A score by gain asks only whether the split is above 0, so there the split may be too low. */
static struct figures try_merger(struct grouping *list, size_t i, size_t j, struct limits limits)
{
    struct group one = list->groups[i];
    struct group other = list->groups[j];
    float split =
        (float)(limits.split - merger_of(list, i, j)->phi / list->table->here->node->weight);

    list->groups[i] = unite(list, i, j, list->spare);
    list->groups[j] = list->groups[--list->count];
    struct figures figures =
        with_score(list->criteria, gain_of(list, 1),
                   list->criteria->by_gain && split > 0 ? split : split_of(list));
    list->count++;
    list->groups[i] = one;
    list->groups[j] = other;
    return figures;
}

/* Merges the best pair, unless it is time to stop. One that keeps the gain `half` is preferred. */
static bool merge_best_pair(struct grouping *list, struct figures *current, float half)
{
    size_t barred;
    bool forced = count_heavy(list, &barred) < 2 || list->criteria->by_gain;
    struct figures best = {.gain = NO_GAIN};
    struct limits limits = limits_of(list);
    struct shortlist shortlist = {0, INFINITY, INFINITY};
    size_t pair[2] = {0};

    for (size_t i = 0; i < list->count; i++) {
        if (i == barred || !count_shortlisted(list, shortlist, i))
            continue;
        for (size_t j = i + 1; j < list->count; j++) {
            if (!is_shortlisted(shortlist, *merger_of(list, i, j)) || j == barred)
                continue;
            struct figures own = try_merger(list, i, j, limits);
            if (own.score >= best.score || (own.gain >= half && best.gain < half) ||
                (!pair[1] && forced)) {
                best = own;
                pair[0] = i;
                pair[1] = j;
            }
            shortlist = shortlist_of(list, limits, best, half);
        }
    }
    if (!pair[1] || (!forced && best.score < current->score + LEAST_IMPROVEMENT))
        return false;
    merge(list, pair[0], pair[1]);
    update_mergers(list, pair[0], pair[1]);
    *current = measure(list);
    return true;
}

struct test crosstab_subsets(const struct crosstab *table, struct test ordinary, uint32_t size,
                             struct test_scratch *scratch, uint32_t *routes, uint32_t *branches)
{
    const struct criteria *criteria = table->here->criteria;
    double *unknowns = table->cells + table->count * criteria->set->target.size;
    struct grouping list = {table, criteria, .size = size, .spare = unknowns,
                            .mergers = array_resize(&scratch->mergers, (size_t)size * size)};
    struct figures current = with_score(criteria, ordinary.gain, ordinary.split);

    list_values(&list);
    if (pool_pure_groups(&list))
        current = measure(&list);
    for (size_t i = 0; i < list.count; i++)
        for (size_t j = i + 1; j < list.count; j++)
            note_merger(&list, i, j);
    for (float half = current.gain / 2; list.count > 2 && merge_best_pair(&list, &current, half);)
        continue;
    if (routes)
        *branches = (uint32_t)list.count;
    for (uint32_t value = 0; routes && value < size; value++) {
        routes[value] = MIN(list.group_of[value], (uint32_t)list.count);
        *branches = MAX(*branches, routes[value] + 1);
    }
    return (struct test){.gain = current.score > 0 ? gain_of(&list, criteria->least) : NO_GAIN,
                         .split = current.split};
}
