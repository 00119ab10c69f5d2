#include "lib/tree/grow.h"

#include "lib/base/team.h"

enum { LEAST_SHARED_LOAD = 20000 };

struct grower {
    _Alignas(CACHE_LINE) struct test_scratch scratch;
    real_array weights; /* of the node that this thread is at */
    ARRAY(struct test) tests;
};

/* A node that is yet to be grown. */
struct shoot {
    struct bud *bud;
    struct cohort *cohort;
    size_t depth;
    size_t load;
};

typedef ARRAY(struct shoot) shoot_array;

struct growth {
    struct sapling *sapling;
    const struct criteria *criteria;
    double many; /* a feature with this many values stays out of the mean gain */
    struct grower *growers;
    shoot_array subtrees;
    _Atomic bool too_deep;
    const struct coded_feature *_Atomic too_wide; /* whose unknown cases did not fit */
};

struct survey {
    const struct growth *growth;
    struct site site;
    struct test *tests;
};

static void test_lineup(void *context, size_t l)
{
    const struct survey *survey = context;
    const struct lineup *lineup = &survey->site.cohort->lineups[l];
    struct test_scratch *scratch = &survey->growth->growers[team_member()].scratch;

    survey->tests[l] =
        lineup->order
            ? test_cuts(&survey->site, lineup, scratch)
            : test_values(&survey->site, &survey->site.criteria->set->features.at[lineup->feature],
                          scratch, NULL, NULL);
}

static float mean_gain(const struct survey *survey)
{
    const struct cohort *cohort = survey->site.cohort;
    size_t count = 0;
    float sum = 0;

    for (size_t l = 0; l < cohort->lineup_count; l++) {
        const struct coded_feature *feature =
            &survey->site.criteria->set->features.at[cohort->lineups[l].feature];
        if (survey->tests[l].gain > -EPSILON &&
            (feature->kind != ATTRIBUTE_DISCRETE || feature->size < survey->growth->many)) {
            sum += survey->tests[l].gain;
            count++;
        }
    }
    return count ? sum / (float)count : INFINITY;
}

/* Gives a lineup, or SIZE_MAX. */
static size_t choose_test(const struct survey *survey)
{
    bool by_gain = survey->site.criteria->by_gain;
    float mean = mean_gain(survey);
    float best = NO_GAIN;
    size_t chosen = SIZE_MAX;

    for (size_t l = 0; l < survey->site.cohort->lineup_count; l++) {
        struct test test = survey->tests[l];
        if (test.gain <= -EPSILON ||
            (by_gain ? test.split <= 0 : test.split <= EPSILON || test.gain < mean - EPSILON))
            continue;
        float score = by_gain ? test.gain : test.gain / test.split;
        if (score > best) {
            best = score;
            chosen = l;
        }
    }
    return chosen;
}

static void adopt_test(const struct survey *survey, size_t chosen, struct bud *bud,
                       struct cohort *cohort)
{
    const struct growth *growth = survey->growth;
    const struct coded_feature *feature =
        &growth->criteria->set->features.at[cohort->lineups[chosen].feature];
    bool exhausts =
        feature->kind == ATTRIBUTE_DISCRETE && !tests_subsets(growth->criteria, feature);
    size_t kept = 0;

    bud->feature = cohort->lineups[chosen].feature;
    bud->threshold = survey->tests[chosen].threshold;
    bud->branches = exhausts ? feature->size : 2;
    if (tests_subsets(growth->criteria, feature)) {
        bud->routes = sapling_take(growth->sapling, feature->size, sizeof *bud->routes);
        test_values(&survey->site, feature, &growth->growers[team_member()].scratch, bud->routes,
                    &bud->branches);
    }
    bud->children = sapling_take(growth->sapling, bud->branches, sizeof *bud->children);
    for (size_t l = 0; l < cohort->lineup_count; l++)
        if (!survey->tests[l].spent && !(exhausts && l == chosen))
            cohort->lineups[kept++] = cohort->lineups[l];
    cohort->lineup_count = kept;
}

/* Weighs the node, and gives it a test unless it is to be a leaf. */
static bool find_test(struct growth *growth, struct shoot shoot)
{
    struct grower *grower = &growth->growers[team_member()];
    const struct cohort *cohort = shoot.cohort;
    size_t classes = growth->criteria->set->target.size;
    double *weights = memset(array_resize(&grower->weights, classes), 0, classes * sizeof *weights);

    for (size_t i = 0; i < cohort->count; i++)
        weights[cohort->classes[i]] += cohort->weights ? cohort->weights[i] : 1;
    shoot.bud->errors = bud_weigh(shoot.bud, growth->sapling, weights, classes);
    if (shoot.bud->errors == 0 || shoot.bud->weight < 2 * (float)growth->criteria->least ||
        growth->too_deep || growth->too_wide)
        return false;

    struct survey survey = {growth,
                            {growth->criteria, cohort, shoot.bud, weights},
                            array_resize(&grower->tests, cohort->lineup_count)};
    team_for(cohort->lineup_count, test_lineup, &survey);
    size_t chosen = choose_test(&survey);
    if (chosen == SIZE_MAX)
        return false;
    if (shoot.depth + 1 >= MAX_TREE_DEPTH)
        growth->too_deep = true;
    adopt_test(&survey, chosen, shoot.bud, shoot.cohort);
    return true;
}

/* Grows one node, and adds its children to `shoots`. An empty one has its parent's class. */
static void sprout(struct growth *growth, struct shoot shoot, shoot_array *shoots)
{
    struct bud *bud = shoot.bud;

    if (!find_test(growth, shoot)) {
        cohort_free(shoot.cohort);
        return;
    }
    struct cohort **cohorts = memory_resize(NULL, bud->branches, sizeof(struct cohort *));
    if (!cohort_divide(shoot.cohort, growth->criteria->set, bud, growth->criteria->least,
                       cohorts)) {
        growth->too_wide = &growth->criteria->set->features.at[bud->feature];
        bud->branches = 0;
    }
    for (uint32_t b = bud->branches; b--;)
        if (cohorts[b])
            array_push(shoots, (struct shoot){&bud->children[b], cohorts[b], shoot.depth + 1, 0});
        else
            bud->children[b].class = bud->class;
    free(cohorts);
}

/* Once its children are final. */
static void collapse(struct bud *bud)
{
    float errors = 0;

    for (uint32_t b = 0; b < bud->branches; b++)
        errors += bud->children[b].errors;
    if (bud->branches && errors < bud->errors - EPSILON)
        bud->errors = errors;
    else
        bud->branches = 0;
}

/* Grows the shoot and all below it whose load is over `most`, and sets the rest aside as subtrees.
 * Leaves the inner nodes in `inner`, parents before children. */
static void grow_down(struct growth *growth, struct shoot first, size_t most, shoot_array *inner)
{
    shoot_array shoots = {0};

    array_push(&shoots, first);
    while (shoots.count) {
        struct shoot shoot = shoots.at[--shoots.count];
        if (most && (shoot.load = cohort_load(shoot.cohort)) <= most) {
            array_push(&growth->subtrees, shoot);
            continue;
        }
        sprout(growth, shoot, &shoots);
        if (shoot.bud->branches)
            array_push(inner, shoot);
        if (most)
            progress("growing: %zu subtrees so far", growth->subtrees.count);
    }
    array_free(&shoots);
}

static void collapse_up(shoot_array *inner)
{
    while (inner->count)
        collapse(inner->at[--inner->count].bud);
    array_free(inner);
}

static void grow_subtree(void *context, size_t i)
{
    struct growth *growth = context;
    shoot_array inner = {0};

    progress("growing: subtree %zu of %zu", i + 1, growth->subtrees.count);
    grow_down(growth, growth->subtrees.at[i], 0, &inner);
    collapse_up(&inner);
}

static int compare_loads(const void *left, const void *right)
{
    size_t a = ((const struct shoot *)left)->load;
    size_t b = ((const struct shoot *)right)->load;

    return (a < b) - (a > b);
}

/* None is left out under subsets, or if all would be. */
static double many_values(const struct criteria *criteria, size_t population)
{
    double many = 0.3 * (double)population;

    for (size_t f = 0; f < criteria->set->features.count && !criteria->subsets; f++)
        if (criteria->set->features.at[f].kind != ATTRIBUTE_DISCRETE ||
            criteria->set->features.at[f].size < many)
            return many;
    return INFINITY;
}

bool sapling_grow(struct sapling *sapling, const struct criteria *criteria, const uint32_t *rows,
                  size_t count, size_t population)
{
    struct growth growth = {sapling, criteria, many_values(criteria, population),
                            .growers = memory_aligned(team_size(), sizeof(struct grower))};
    struct cohort *cohort = cohort_create(criteria->set, rows, count);
    size_t most = MAX(cohort_load(cohort) / (SUBTREES_PER_THREAD * team_size()), LEAST_SHARED_LOAD);
    shoot_array inner = {0};

    sapling_init(sapling);
    grow_down(&growth, (struct shoot){&sapling->root, cohort, 0, 0}, most, &inner);
    if (growth.subtrees.count)
        qsort(growth.subtrees.at, growth.subtrees.count, sizeof *growth.subtrees.at, compare_loads);
    team_for(growth.subtrees.count, grow_subtree, &growth);
    collapse_up(&inner);
    for (size_t thread = 0; thread < team_size(); thread++) {
        test_scratch_free(&growth.growers[thread].scratch);
        array_free(&growth.growers[thread].weights);
        array_free(&growth.growers[thread].tests);
    }
    free(growth.growers);
    array_free(&growth.subtrees);
    const struct coded_feature *wide = growth.too_wide;
    if (wide)
        return fail(
            "each unknown value of '%s' goes down all of its %u branches, which memory cannot hold; give the gaps a value, or --ignore it",
            wide->name, wide->size);
    return !growth.too_deep ||
           fail(
               "the tree grows past the limit of %d levels; raise --min-cases, or --ignore a column that only counts the rows",
               MAX_TREE_DEPTH);
}
