/* From a training set to C4.5 Release 8's tree, with its errors. */
#include "lib/base/pipeline.h"
#include "lib/base/team.h"
#include "lib/tree/copies.h"
#include "lib/tree/prune.h"
#include "lib/tree/train.h"
#include "lib/tree/tree_export.h"

struct learner {
    struct training *training;
    const struct train_options *options;
    struct criteria criteria;
    struct random random;
    double growing, pruning; /* seconds */
};

static bool run_trial(struct learner *learner, const index_array *rows, struct draft_tree *draft,
                      size_t *unpruned_nodes)
{
    const struct train_options *options = learner->options;
    double start = clock_seconds();

    if (options->trials
            ? !grow_by_window(draft, &learner->criteria, rows->at, rows->count, options->window,
                              &learner->random)
            : !draft_tree_grow(draft, &learner->criteria, rows->at, rows->count, rows->count))
        return false;
    *unpruned_nodes = draft_node_size(&draft->root);
    learner->growing += clock_seconds() - start;
    start = clock_seconds();
    if (!options->unpruned)
        draft_tree_prune(draft, learner->criteria.set, error_estimator_of(options->confidence),
                         rows->at, rows->count);
    learner->pruning += clock_seconds() - start;
    return true;
}

/* Of several trials, keeps the first with the lowest estimate. */
static bool learn(struct learner *learner, const index_array *rows, struct exported_tree *exported,
                  size_t *unpruned_nodes)
{
    struct draft_tree best = {0};
    bool ok = true;

    for (size_t trial = 0; ok && trial < MAX(learner->options->trials, 1); trial++) {
        struct draft_tree draft;
        size_t size = 0;
        ok = run_trial(learner, rows, &draft, &size);
        if (!trial || draft.root.estimate < best.root.estimate) {
            SWAP(struct draft_tree, best, draft);
            *unpruned_nodes = size;
        }
        draft_tree_free(&draft);
    }
    if (ok)
        tree_export(exported, &best, learner->criteria.set, !learner->options->unpruned);
    draft_tree_free(&best);
    return ok;
}

static bool run_fold(void *context, struct fold *fold)
{
    struct learner *learner = context;
    struct exported_tree exported;

    if (!learn(learner, &fold->learned, &exported, &(size_t){0}))
        return false;
    fold->errors = exported_tree_errors(&exported, learner->criteria.set, fold->held.at,
                                        fold->held.count, NULL, fold->probabilities);
    exported_tree_free(&exported);
    return true;
}

/*
 * If every row reaches one leaf, and is counted in its class weights, the leaves already know
 * their errors.
 */
static size_t count_errors(const struct learner *learner, const struct exported_tree *exported,
                           const index_array *rows)
{
    const struct tree *tree = &exported->tree;
    size_t right = 0;

    if (!learner->criteria.set->complete || rows->count > (size_t)1 << 24)
        return exported_tree_errors(exported, learner->criteria.set, rows->at, rows->count, NULL,
                                    NULL);
    for (const struct tree_node *node = tree->nodes.at; node < tree->nodes.at + tree->nodes.count;
         node++)
        for (size_t i = node->first_class_weight;
             !node->branches && i < node->first_class_weight + node->class_count; i++)
            if (tree->class_weights.at[i].class == node->class)
                right += (size_t)tree->class_weights.at[i].weight;
    return rows->count - right;
}

static bool run_learner(void *context)
{
    struct learner *learner = context;
    struct training *training = learner->training;
    index_array rows = {0};
    struct exported_tree exported;
    size_t unpruned_nodes = 0;

    for (uint32_t row = 0; row < training->rows; row++)
        array_push(&rows, row);
    bool ok = learn(learner, &rows, &exported, &unpruned_nodes);
    if (ok) {
        training->unpruned_nodes = (double)unpruned_nodes;
        training->errors = count_errors(learner, &exported, &rows);
        SWAP(struct tree, training->tree, exported.tree);
        exported_tree_free(&exported);
    }
    array_free(&rows);
    return ok && (!learner->options->folds ||
                  cross_validate(&training->validation, learner->criteria.set, run_fold, learner));
}

static bool check_options(const struct training_set *set, const struct train_options *options)
{
    for (size_t f = 0; options->subsets && f < set->features.count; f++)
        if (set->features.at[f].kind == FEATURE_CATEGORY &&
            set->features.at[f].size > MAX_SUBSET_VALUES)
            return fail("'%s' has %u values, and --subsets can group at most %d; --ignore it",
                        set->features.at[f].name, set->features.at[f].size, MAX_SUBSET_VALUES);
    return true;
}

static double *tabulate_phi(size_t most)
{
    double *phis = memory_resize(NULL, most + 1, sizeof *phis);

#pragma omp parallel for if (most > 100000)
    for (size_t n = 0; n <= most; n++)
        phis[n] = phi_by_logarithm((double)n);
    return phis;
}

static bool has_several_classes(const struct training_set *set)
{
    for (size_t row = 1; row < set->rows; row++)
        if (set->target.codes.at[row] != set->target.codes.at[0])
            return true;
    return false;
}

static uint32_t *find_originals(const struct training_set *set)
{
    struct copy_finder finder;

    copy_finder_init(&finder, set->target.codes.at, set->rows);
    for (size_t f = 0; f < set->features.count; f++) {
        const struct coded_feature *feature = &set->features.at[f];
        copy_finder_add(
            &finder,
            (struct column_codes){.words = feature->codes.at,
                                  .rows = feature->kind == FEATURE_SPARSE ? &feature->rows : NULL,
                                  .size = feature->size});
    }
    return copy_finder_finish(&finder);
}

bool c45_train(struct training *training, struct training_set *set,
               const struct train_options *options)
{
    training_set_code(set);
    if (!check_options(set, options))
        return false;
    if (options->folds)
        set->originals = find_originals(set);
    double *phis = tabulate_phi(set->rows);
    struct learner learner = {training,
                              options,
                              {set, options->least, options->subsets, options->by_gain, phis},
                              .random = random_start(options->seed, 0)};
    bool ok = team_run(run_learner, &learner);

    detail("growing took %.3f s, and pruning %.3f s", learner.growing, learner.pruning);
    if (ok && training->tree.nodes.count == 1 && set->features.count && has_several_classes(set))
        warn("the tree is one leaf, and gives every row the same answer; to rank the rows by "
             "their chance of a class, use --model small");
    free(phis);
    return ok;
}
