#include "lib/tree/prune.h"

#include "lib/base/team.h"
#include "lib/tree/crowd.h"

#define SLACK 0.1 /* errors that a simpler tree may cost */

enum { LEAST_SHARED = 4096 };

struct pruner {
    _Alignas(CACHE_LINE) struct crowd_scratch scratch;
    real_array weights;
};

/* A node with its cases. */
struct visit {
    struct bud *bud;
    struct crowd crowd;
    bool owns_crowd;
    float errors;       /* as a leaf */
    struct gate *gates; /* NULL for a leaf */
};

typedef ARRAY(struct visit) visit_array;

struct pruning {
    struct sapling *sapling;
    const struct training_set *set;
    struct pessimism pessimism;
    struct pruner *pruners;
    struct visit *turn; /* the visits of the current loop */
};

/* Of each class, in the crowd and among the shares of `bud`, which may be NULL. */
static const double *weigh(const struct pruning *pruning, struct crowd crowd, const struct bud *bud)
{
    size_t classes = pruning->set->target.size;
    double *weights = array_resize(&pruning->pruners[team_member()].weights, classes);

    memset(weights, 0, classes * sizeof *weights);
    for (uint32_t i = 0; bud && i < bud->share_count; i++)
        weights[bud->shares[i].class] = bud->shares[i].weight;
    for (size_t i = 0; i < crowd.count; i++)
        weights[crowd.at[i].class] += crowd.at[i].weight;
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
    return pessimistic_errors(pruning->pessimism, (float)total, (float)total - (float)most);
}

/*
 * A crowd sent down a pruned subtree. With `besides`, it comes on top of the cases that the
 * subtree was pruned by, and branches that it does not reach keep their estimate.
 */
struct probe {
    const struct pruning *pruning;
    const struct bud *bud;
    struct crowd crowd;
    bool besides;
    struct gate *gates;
};

static float cost(struct probe probe, bool shared);

/* Leaves the branch's estimate in its gate. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void cost_branch(void *context, size_t b)
{
    const struct probe *probe = context;
    const struct bud *bud = probe->bud;

    if (!probe->gates[b].count) {
        probe->gates[b].estimate = probe->besides ? bud->children[b].estimate : 0;
        return;
    }
    struct crowd part = crowd_part(probe->crowd, probe->gates, bud->branches, (uint32_t)b);
    probe->gates[b].estimate =
        cost((struct probe){probe->pruning, &bud->children[b], part, probe->besides, NULL}, false);
    crowd_part_free(part, probe->gates, bud->branches);
}

/* Gives the subtree's estimate. With `shared`, the threads take its branches. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static float cost(struct probe probe, bool shared)
{
    const struct pruning *pruning = probe.pruning;
    float sum = 0;

    if (!probe.bud->branches)
        return leaf_cost(pruning, weigh(pruning, probe.crowd, probe.besides ? probe.bud : NULL));
    probe.gates =
        crowd_sort(probe.crowd, pruning->set, probe.bud, &pruning->pruners[team_member()].scratch);
    if (shared)
        team_for(probe.bud->branches, cost_branch, &probe);
    for (uint32_t b = 0; b < probe.bud->branches; b++) {
        if (!shared)
            cost_branch(&probe, b);
        sum += probe.gates[b].estimate;
    }
    free(probe.gates);
    return sum;
}

/*
 * With no unknown values a branch's own cases go where they went,
 * and only the others need be sent.
 */
static float cost_of_raising(const struct pruning *pruning, const struct visit *visit,
                             uint32_t branch)
{
    const struct bud *child = &visit->bud->children[branch];
    struct gate gate = visit->gates[branch];
    struct crowd crowd = visit->crowd;

    if (!pruning->set->complete)
        return cost((struct probe){pruning, child, crowd, false, NULL}, crowd.count > LEAST_SHARED);
    struct crowd others = {memory_resize(NULL, crowd.count - gate.count, sizeof *crowd.at),
                           crowd.count - gate.count};
    memcpy(others.at, crowd.at, gate.start * sizeof *crowd.at);
    memcpy(others.at + gate.start, crowd.at + gate.start + gate.count,
           (others.count - gate.start) * sizeof *crowd.at);
    float raised =
        cost((struct probe){pruning, child, others, true, NULL}, others.count > LEAST_SHARED);
    free(others.at);
    return raised;
}

static void enter(const struct pruning *pruning, struct visit *visit)
{
    struct bud *bud = visit->bud;

    visit->errors = bud_weigh(bud, pruning->sapling, weigh(pruning, visit->crowd, NULL),
                              pruning->set->target.size);
    visit->gates = bud->branches ? crowd_sort(visit->crowd, pruning->set, bud,
                                              &pruning->pruners[team_member()].scratch)
                                 : NULL;
}

static struct visit visit_of_branch(const struct visit *visit, uint32_t b)
{
    uint32_t branches = visit->bud->branches;

    return (struct visit){&visit->bud->children[b],
                          crowd_part(visit->crowd, visit->gates, branches, b),
                          .owns_crowd = visit->gates[branches].count};
}

/*
 * Once its children are pruned.
 * Says whether one of them took its place, and must be pruned again.
 */
static bool decide(const struct pruning *pruning, struct visit *visit)
{
    struct bud *bud = visit->bud;
    uint32_t heaviest = 0;
    float kept = 0;

    bud->estimate = pessimistic_errors(pruning->pessimism, bud->weight, visit->errors);
    if (!visit->gates)
        return false;
    for (uint32_t b = 0; b < bud->branches; b++) {
        kept += visit->gates[b].count ? bud->children[b].estimate : 0;
        heaviest =
            (float)visit->gates[b].weight >= (float)visit->gates[heaviest].weight ? b : heaviest;
    }
    float raised = bud->children[heaviest].branches ? cost_of_raising(pruning, visit, heaviest)
                                                    : bud->estimate;
    free(visit->gates);
    if (bud->estimate <= kept + SLACK && bud->estimate <= raised + SLACK) {
        bud->branches = 0;
    } else if (raised <= kept + SLACK) {
        *bud = bud->children[heaviest];
        return true;
    } else {
        bud->estimate = kept;
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void prune_whole(const struct pruning *pruning, struct visit *visit)
{
    do {
        enter(pruning, visit);
        for (uint32_t b = 0; visit->gates && b < visit->bud->branches; b++) {
            if (visit->gates[b].count) {
                struct visit child = visit_of_branch(visit, b);
                prune_whole(pruning, &child);
            }
        }
    } while (decide(pruning, visit));
    if (visit->owns_crowd)
        free(visit->crowd.at);
}

static void enter_one(void *pruning, size_t i)
{
    enter(pruning, &((struct pruning *)pruning)->turn[i]);
}

static void prune_one(void *pruning, size_t i)
{
    prune_whole(pruning, &((struct pruning *)pruning)->turn[i]);
}

static void leave_one(void *pruning, size_t i)
{
    struct visit *visit = &((struct pruning *)pruning)->turn[i];

    if (decide(pruning, visit))
        prune_whole(pruning, visit);
    else if (visit->owns_crowd)
        free(visit->crowd.at);
}

static void take_turn(struct pruning *pruning, struct visit *visits, size_t count,
                      void (*job)(void *, size_t))
{
    pruning->turn = visits;
    team_for(count, job, pruning);
}

/* The nodes with many cases are entered level by level, and left in reverse. Between the two, the
 * subtrees below them are pruned whole. */
static void prune_together(struct pruning *pruning, struct visit root)
{
    size_t most = MAX(root.crowd.count / (SUBTREES_PER_THREAD * team_size()), LEAST_SHARED);
    visit_array upper = {0};
    visit_array lower = {0};
    size_array levels = {0};

    array_push(&upper, root);
    for (size_t first = 0, end = 1; first < end; first = end, end = upper.count) {
        array_push(&levels, first);
        take_turn(pruning, upper.at + first, end - first, enter_one);
        for (size_t i = first; i < end; i++) {
            for (uint32_t b = 0; b < upper.at[i].bud->branches; b++) {
                if (!upper.at[i].gates[b].count)
                    continue;
                struct visit child = visit_of_branch(&upper.at[i], b);
                array_push(child.crowd.count > most ? &upper : &lower, child);
            }
        }
    }
    take_turn(pruning, lower.at, lower.count, prune_one);
    for (size_t end = upper.count; levels.count; end = levels.at[levels.count]) {
        size_t first = levels.at[--levels.count];
        take_turn(pruning, upper.at + first, end - first, leave_one);
    }
    array_free(&upper);
    array_free(&lower);
    array_free(&levels);
}

void sapling_prune(struct sapling *sapling, const struct training_set *set,
                   struct pessimism pessimism, const uint32_t *rows, size_t count)
{
    struct pruning pruning = {sapling, set, pessimism,
                              .pruners = memory_aligned(team_size(), sizeof(struct pruner))};
    struct crowd crowd = {memory_resize(NULL, count, sizeof *crowd.at), count};

    for (size_t i = 0; i < count; i++)
        crowd.at[i] = (struct weighted_row){rows[i], set->target.codes.at[rows[i]], 1};
    prune_together(&pruning, (struct visit){&sapling->root, crowd, .owns_crowd = true});
    for (size_t thread = 0; thread < team_size(); thread++) {
        crowd_scratch_free(&pruning.pruners[thread].scratch);
        array_free(&pruning.pruners[thread].weights);
    }
    free(pruning.pruners);
}
