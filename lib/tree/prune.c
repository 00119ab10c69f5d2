#include "lib/tree/prune.h"

#include "lib/base/team.h"

#define SLACK 0.1 /* errors that a simpler tree may cost */

enum { LEAST_SHARED = 4096 };

struct weighted_row {
    uint32_t row;
    uint32_t class;
    float weight;
};

/* Cases on their way down a grown tree. */
struct prune_rows {
    struct weighted_row *at;
    size_t count;
};

/* Where a branch's known cases lie once they are sorted. The unknown ones follow the last. */
struct branch_rows {
    size_t start;
    size_t count;
    double weight;
    float estimate; /* of its errors */
};

/* One thread's own. */
struct pruner {
    _Alignas(CACHE_LINE) real_array weights;
    index_array branches;
    ARRAY(struct weighted_row) spare;
};

/* A node with its cases. */
struct visit {
    struct draft_node *node;
    struct prune_rows cases;
    bool owns_cases;
    float errors;              /* as a leaf */
    struct branch_rows *parts; /* NULL for a leaf */
};

typedef ARRAY(struct visit) visit_array;

struct pruning {
    struct draft_tree *draft;
    const struct training_set *set;
    struct error_estimator estimator;
    struct pruner *pruners;
    struct visit *visits; /* of the current loop */
};

/* Sorts the cases by the node's test, and otherwise keeps their order. Free the result. */
static struct branch_rows *prune_rows_sort(const struct pruning *pruning, struct prune_rows cases,
                                           const struct draft_node *node)
{
    const struct training_set *set = pruning->set;
    struct pruner *scratch = &pruning->pruners[team_member()];
    const struct coded_feature *feature = &set->features.at[node->feature];
    struct branch_rows *parts = memory_zeroed((size_t)node->branches + 1, sizeof *parts);
    uint32_t *branches = array_resize(&scratch->branches, cases.count);
    struct weighted_row *spare = array_resize(&scratch->spare, cases.count);

    for (size_t i = 0; i < cases.count; i++) {
        spare[i] = cases.at[i];
        branches[i] = draft_node_branch(node, feature, cases.at[i].row);
    }
    for (size_t i = 0; i < cases.count; i++) {
        parts[branches[i]].count++;
        if (!set->complete)
            parts[branches[i]].weight += spare[i].weight;
    }
    for (size_t b = 0, end = 0; b <= node->branches; b++) {
        parts[b].start = end += parts[b].count;
        parts[b].weight = set->complete ? (double)parts[b].count : parts[b].weight;
    }
    for (size_t i = cases.count; i--;)
        cases.at[--parts[branches[i]].start] = spare[i];
    return parts;
}

/* The cases of a branch: a part of these, or a copy if it has a share of unknown ones too. */
static struct prune_rows prune_rows_part(struct prune_rows cases, const struct branch_rows *parts,
                                         uint32_t branches, uint32_t branch)
{
    struct prune_rows known = {cases.at + parts[branch].start, parts[branch].count};
    const struct branch_rows *unknown = &parts[branches];
    double total = 0;

    if (!unknown->count)
        return known;
    struct prune_rows part = {memory_resize(NULL, known.count + unknown->count, sizeof *part.at),
                              known.count};
    memcpy(part.at, known.at, known.count * sizeof *part.at);
    for (uint32_t b = 0; b < branches; b++)
        total += parts[b].weight;
    for (size_t i = 0; i < unknown->count; i++) {
        part.at[part.count] = cases.at[unknown->start + i];
        part.at[part.count].weight =
            (float)(parts[branch].weight / total * part.at[part.count].weight);
        part.count++;
    }
    return part;
}

static void prune_rows_part_free(struct prune_rows part, const struct branch_rows *parts,
                                 uint32_t branches)
{
    if (parts[branches].count)
        free(part.at);
}

/* Of each class, among the cases and among the class weights of `node`, which may be NULL. */
static const double *weigh(const struct pruning *pruning, struct prune_rows cases,
                           const struct draft_node *node)
{
    size_t classes = pruning->set->target.size;
    double *weights = array_resize(&pruning->pruners[team_member()].weights, classes);

    memset(weights, 0, classes * sizeof *weights);
    for (uint32_t i = 0; node && i < node->class_count; i++)
        weights[node->class_weights[i].class] = node->class_weights[i].weight;
    for (size_t i = 0; i < cases.count; i++)
        weights[cases.at[i].class] += cases.at[i].weight;
    return weights;
}

static float leaf_cost(const struct pruning *pruning, const double *weights)
{
    double total = 0;
    double most = 0;

    for (size_t c = 0; c < pruning->set->target.size; c++) {
        total += weights[c];
        most = MAX(most, weights[c]);
    }
    return error_estimate(pruning->estimator, (float)total, (float)total - (float)most);
}

/*
 * Cases sent down a pruned subtree. With `besides`, they come on top of the cases that the
 * subtree was pruned by, and branches that they do not reach keep their estimate.
 */
struct cost_query {
    const struct pruning *pruning;
    const struct draft_node *node;
    struct prune_rows cases;
    bool besides;
    struct branch_rows *parts;
};

static float cost(struct cost_query query, bool shared);

/* Leaves the branch's estimate in `parts`. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void cost_branch(void *context, size_t b)
{
    const struct cost_query *query = context;
    const struct draft_node *node = query->node;

    if (!query->parts[b].count) {
        query->parts[b].estimate = query->besides ? node->children[b].estimate : 0;
        return;
    }
    struct prune_rows part =
        prune_rows_part(query->cases, query->parts, node->branches, (uint32_t)b);
    query->parts[b].estimate = cost(
        (struct cost_query){query->pruning, &node->children[b], part, query->besides, NULL}, false);
    prune_rows_part_free(part, query->parts, node->branches);
}

/* Gives the subtree's estimate. With `shared`, the threads take its branches. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static float cost(struct cost_query query, bool shared)
{
    const struct pruning *pruning = query.pruning;
    float sum = 0;

    if (!query.node->branches)
        return leaf_cost(pruning, weigh(pruning, query.cases, query.besides ? query.node : NULL));
    query.parts = prune_rows_sort(pruning, query.cases, query.node);
    if (shared)
        team_for(query.node->branches, cost_branch, &query);
    for (uint32_t b = 0; b < query.node->branches; b++) {
        if (!shared)
            cost_branch(&query, b);
        sum += query.parts[b].estimate;
    }
    free(query.parts);
    return sum;
}

/*
 * With no unknown values a branch's own cases go where they went,
 * and only the others need be sent.
 */
static float cost_of_raising(const struct pruning *pruning, const struct visit *visit,
                             uint32_t branch)
{
    const struct draft_node *child = &visit->node->children[branch];
    struct branch_rows own = visit->parts[branch];
    struct prune_rows cases = visit->cases;

    if (!pruning->set->complete)
        return cost((struct cost_query){pruning, child, cases, false, NULL},
                    cases.count > LEAST_SHARED);
    struct prune_rows others = {memory_resize(NULL, cases.count - own.count, sizeof *cases.at),
                                cases.count - own.count};
    memcpy(others.at, cases.at, own.start * sizeof *cases.at);
    memcpy(others.at + own.start, cases.at + own.start + own.count,
           (others.count - own.start) * sizeof *cases.at);
    float raised =
        cost((struct cost_query){pruning, child, others, true, NULL}, others.count > LEAST_SHARED);
    free(others.at);
    return raised;
}

static void enter(const struct pruning *pruning, struct visit *visit)
{
    struct draft_node *node = visit->node;

    visit->errors = draft_node_weigh(node, pruning->draft, weigh(pruning, visit->cases, NULL),
                                     pruning->set->target.size);
    visit->parts = node->branches ? prune_rows_sort(pruning, visit->cases, node) : NULL;
}

static struct visit visit_of_branch(const struct visit *visit, uint32_t b)
{
    uint32_t branches = visit->node->branches;

    return (struct visit){&visit->node->children[b],
                          prune_rows_part(visit->cases, visit->parts, branches, b),
                          .owns_cases = visit->parts[branches].count};
}

/*
 * Once its children are pruned.
 * Says whether one of them took its place, and must be pruned again.
 */
static bool decide(const struct pruning *pruning, struct visit *visit)
{
    struct draft_node *node = visit->node;
    uint32_t heaviest = 0;
    float kept = 0;

    node->estimate = error_estimate(pruning->estimator, node->weight, visit->errors);
    if (!visit->parts)
        return false;
    for (uint32_t b = 0; b < node->branches; b++) {
        kept += visit->parts[b].count ? node->children[b].estimate : 0;
        heaviest =
            (float)visit->parts[b].weight >= (float)visit->parts[heaviest].weight ? b : heaviest;
    }
    float raised = node->children[heaviest].branches ? cost_of_raising(pruning, visit, heaviest)
                                                     : node->estimate;
    free(visit->parts);
    if (node->estimate <= kept + SLACK && node->estimate <= raised + SLACK) {
        node->branches = 0;
    } else if (raised <= kept + SLACK) {
        *node = node->children[heaviest];
        return true;
    } else {
        node->estimate = kept;
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void prune_whole(const struct pruning *pruning, struct visit *visit)
{
    do {
        enter(pruning, visit);
        for (uint32_t b = 0; visit->parts && b < visit->node->branches; b++) {
            if (visit->parts[b].count) {
                struct visit child = visit_of_branch(visit, b);
                prune_whole(pruning, &child);
            }
        }
    } while (decide(pruning, visit));
    if (visit->owns_cases)
        free(visit->cases.at);
}

static void enter_one(void *pruning, size_t i)
{
    enter(pruning, &((struct pruning *)pruning)->visits[i]);
}

static void prune_one(void *pruning, size_t i)
{
    prune_whole(pruning, &((struct pruning *)pruning)->visits[i]);
}

static void leave_one(void *pruning, size_t i)
{
    struct visit *visit = &((struct pruning *)pruning)->visits[i];

    if (decide(pruning, visit))
        prune_whole(pruning, visit);
    else if (visit->owns_cases)
        free(visit->cases.at);
}

static void for_each_visit(struct pruning *pruning, struct visit *visits, size_t count,
                           void (*job)(void *, size_t))
{
    pruning->visits = visits;
    team_for(count, job, pruning);
}

/* The nodes with many cases are entered level by level, and left in reverse. Between the two, the
 * subtrees below them are pruned whole. */
static void prune_together(struct pruning *pruning, struct visit root)
{
    size_t most = MAX(root.cases.count / (SUBTREES_PER_THREAD * team_size()), LEAST_SHARED);
    visit_array upper = {0};
    visit_array lower = {0};
    size_array levels = {0};

    array_push(&upper, root);
    for (size_t first = 0, end = 1; first < end; first = end, end = upper.count) {
        array_push(&levels, first);
        for_each_visit(pruning, upper.at + first, end - first, enter_one);
        for (size_t i = first; i < end; i++) {
            for (uint32_t b = 0; b < upper.at[i].node->branches; b++) {
                if (!upper.at[i].parts[b].count)
                    continue;
                struct visit child = visit_of_branch(&upper.at[i], b);
                array_push(child.cases.count > most ? &upper : &lower, child);
            }
        }
    }
    for_each_visit(pruning, lower.at, lower.count, prune_one);
    for (size_t end = upper.count; levels.count; end = levels.at[levels.count]) {
        size_t first = levels.at[--levels.count];
        for_each_visit(pruning, upper.at + first, end - first, leave_one);
    }
    array_free(&upper);
    array_free(&lower);
    array_free(&levels);
}

void draft_tree_prune(struct draft_tree *draft, const struct training_set *set,
                      struct error_estimator estimator, const uint32_t *rows, size_t count)
{
    struct pruning pruning = {draft, set, estimator,
                              .pruners = memory_aligned(team_size(), sizeof(struct pruner))};
    struct prune_rows cases = {memory_resize(NULL, count, sizeof *cases.at), count};

    for (size_t i = 0; i < count; i++)
        cases.at[i] = (struct weighted_row){rows[i], set->target.codes.at[rows[i]], 1};
    prune_together(&pruning, (struct visit){&draft->root, cases, .owns_cases = true});
    for (size_t thread = 0; thread < team_size(); thread++) {
        array_free(&pruning.pruners[thread].branches);
        array_free(&pruning.pruners[thread].spare);
        array_free(&pruning.pruners[thread].weights);
    }
    free(pruning.pruners);
}
