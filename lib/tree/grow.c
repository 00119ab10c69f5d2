#include "lib/tree/grow.h"

#include "lib/base/team.h"

enum { LEAST_SHARED_LOAD = 20000 };

struct grower {
    _Alignas(CACHE_LINE) struct test_scratch scratch;
    real_array weights; /* of the node that this thread is at */
    ARRAY(struct test) tests;
};

/* A node that is yet to be grown. */
struct open_node {
    struct draft_node *node;
    struct sorted_rows *cases;
    size_t depth;
    size_t load;
};

typedef ARRAY(struct open_node) open_node_array;

struct growth {
    struct draft_tree *draft;
    const struct criteria *criteria;
    double many; /* a feature with this many values stays out of the mean gain */
    struct grower *growers;
    open_node_array subtrees;
    _Atomic bool too_deep;
    const struct coded_feature *_Atomic too_wide; /* whose unknown cases did not fit */
};

struct test_search {
    const struct growth *growth;
    struct split_node here;
    struct test *tests;
};

static void test_list(void *context, size_t l)
{
    const struct test_search *search = context;
    const struct attribute_list *list = &search->here.cases->lists[l];
    struct test_scratch *scratch = &search->growth->growers[team_member()].scratch;

    search->tests[l] =
        list->order
            ? test_cuts(&search->here, list, scratch)
            : test_values(&search->here, &search->here.criteria->set->features.at[list->feature],
                          scratch, NULL, NULL);
}

static float mean_gain(const struct test_search *search)
{
    const struct sorted_rows *cases = search->here.cases;
    size_t count = 0;
    float sum = 0;

    for (size_t l = 0; l < cases->list_count; l++) {
        const struct coded_feature *feature =
            &search->here.criteria->set->features.at[cases->lists[l].feature];
        if (search->tests[l].gain > -EPSILON &&
            (feature->kind != FEATURE_CATEGORY || feature->size < search->growth->many)) {
            sum += search->tests[l].gain;
            count++;
        }
    }
    return count ? sum / (float)count : INFINITY;
}

/* Gives an attribute list, or SIZE_MAX. */
static size_t choose_test(const struct test_search *search)
{
    bool by_gain = search->here.criteria->by_gain;
    float mean = mean_gain(search);
    float best = NO_GAIN;
    size_t chosen = SIZE_MAX;

    for (size_t l = 0; l < search->here.cases->list_count; l++) {
        struct test test = search->tests[l];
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

static void adopt_test(const struct test_search *search, size_t chosen, struct draft_node *node,
                       struct sorted_rows *cases)
{
    const struct growth *growth = search->growth;
    const struct coded_feature *feature =
        &growth->criteria->set->features.at[cases->lists[chosen].feature];
    bool exhausts = feature->kind == FEATURE_CATEGORY && !tests_subsets(growth->criteria, feature);
    size_t kept = 0;

    node->feature = cases->lists[chosen].feature;
    if (feature->kind != FEATURE_CATEGORY)
        node->threshold =
            cut_threshold(&search->here, &cases->lists[chosen], search->tests[chosen].place);
    node->branches = exhausts ? feature->size : 2;
    if (tests_subsets(growth->criteria, feature)) {
        node->routes = draft_tree_allocate(growth->draft, feature->size, sizeof *node->routes);
        test_values(&search->here, feature, &growth->growers[team_member()].scratch, node->routes,
                    &node->branches);
    }
    node->children = draft_tree_allocate(growth->draft, node->branches, sizeof *node->children);
    for (size_t l = 0; l < cases->list_count; l++)
        if (!search->tests[l].exhausted && !(exhausts && l == chosen))
            cases->lists[kept++] = cases->lists[l];
    cases->list_count = kept;
}

/* Weighs the node, and gives it a test unless it is to be a leaf. */
static bool find_test(struct growth *growth, struct open_node open)
{
    struct grower *grower = &growth->growers[team_member()];
    const struct sorted_rows *cases = open.cases;
    size_t classes = growth->criteria->set->target.size;
    double *weights = memset(array_resize(&grower->weights, classes), 0, classes * sizeof *weights);

    for (size_t i = 0; i < cases->count; i++)
        weights[cases->classes[i]] += cases->weights ? cases->weights[i] : 1;
    open.node->errors = draft_node_weigh(open.node, growth->draft, weights, classes);
    if (open.node->errors == 0 || open.node->weight < 2 * (float)growth->criteria->least ||
        growth->too_deep || growth->too_wide)
        return false;

    struct test_search search = {growth,
                                 {growth->criteria, cases, open.node, weights},
                                 array_resize(&grower->tests, cases->list_count)};
    team_for(cases->list_count, test_list, &search);
    size_t chosen = choose_test(&search);
    if (chosen == SIZE_MAX)
        return false;
    if (open.depth + 1 >= MAX_TREE_DEPTH)
        growth->too_deep = true;
    adopt_test(&search, chosen, open.node, open.cases);
    return true;
}

/* Grows one node, and adds its children to `pending`. An empty one has its parent's class. */
static void grow_node(struct growth *growth, struct open_node open, open_node_array *pending)
{
    struct draft_node *node = open.node;

    if (!find_test(growth, open)) {
        sorted_rows_free(open.cases);
        return;
    }
    struct sorted_rows **parts = memory_resize(NULL, node->branches, sizeof(struct sorted_rows *));
    if (!sorted_rows_divide(open.cases, growth->criteria->set, node, growth->criteria->least,
                            parts)) {
        growth->too_wide = &growth->criteria->set->features.at[node->feature];
        node->branches = 0;
    }
    for (uint32_t b = node->branches; b--;)
        if (parts[b])
            array_push(pending,
                       (struct open_node){&node->children[b], parts[b], open.depth + 1, 0});
        else
            node->children[b].class = node->class;
    free(parts);
}

/* Once its children are final. */
static void collapse(struct draft_node *node)
{
    float errors = 0;

    for (uint32_t b = 0; b < node->branches; b++)
        errors += node->children[b].errors;
    if (node->branches && errors < node->errors - EPSILON)
        node->errors = errors;
    else
        node->branches = 0;
}

/* Grows the node and all below it whose load is over `most`, and sets the rest aside as subtrees.
 * Leaves the inner nodes in `inner`, parents before children. */
static void grow_down(struct growth *growth, struct open_node first, size_t most,
                      open_node_array *inner)
{
    open_node_array pending = {0};

    array_push(&pending, first);
    while (pending.count) {
        struct open_node open = pending.at[--pending.count];
        if (most && (open.load = sorted_rows_load(open.cases)) <= most) {
            array_push(&growth->subtrees, open);
            continue;
        }
        grow_node(growth, open, &pending);
        if (open.node->branches)
            array_push(inner, open);
        if (most)
            progress("growing: %zu subtrees so far", growth->subtrees.count);
    }
    array_free(&pending);
}

static void collapse_up(open_node_array *inner)
{
    while (inner->count)
        collapse(inner->at[--inner->count].node);
    array_free(inner);
}

static void grow_subtree(void *context, size_t i)
{
    struct growth *growth = context;
    open_node_array inner = {0};

    progress("growing: subtree %zu of %zu", i + 1, growth->subtrees.count);
    grow_down(growth, growth->subtrees.at[i], 0, &inner);
    collapse_up(&inner);
}

static int compare_loads(const void *left, const void *right)
{
    size_t a = ((const struct open_node *)left)->load;
    size_t b = ((const struct open_node *)right)->load;

    return (a < b) - (a > b);
}

/* None is left out under subsets, or if all would be. */
static double many_values(const struct criteria *criteria, size_t population)
{
    double many = 0.3 * (double)population;

    for (size_t f = 0; f < criteria->set->features.count && !criteria->subsets; f++)
        if (criteria->set->features.at[f].kind != FEATURE_CATEGORY ||
            criteria->set->features.at[f].size < many)
            return many;
    return INFINITY;
}

bool draft_tree_grow(struct draft_tree *draft, const struct criteria *criteria,
                     const uint32_t *rows, size_t count, size_t population)
{
    struct growth growth = {draft, criteria, many_values(criteria, population),
                            .growers = memory_aligned(team_size(), sizeof(struct grower))};
    struct sorted_rows *cases = sorted_rows_create(criteria->set, rows, count);
    size_t most =
        MAX(sorted_rows_load(cases) / (SUBTREES_PER_THREAD * team_size()), LEAST_SHARED_LOAD);
    open_node_array inner = {0};

    draft_tree_init(draft);
    grow_down(&growth, (struct open_node){&draft->root, cases, 0, 0}, most, &inner);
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
