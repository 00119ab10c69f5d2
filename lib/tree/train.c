#include "lib/tree/train.h"

#include "lib/base/pipeline.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/tree/prune.h"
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

/*
 * Shuffles the rows, sorts them by class, and deals them out,
 * so every fold has its share of each.
 */
static uint32_t *assign_folds(const struct learner *learner)
{
    const struct training_set *set = learner->criteria.set;
    struct random random = random_start(learner->options->seed, 1);
    uint32_t *folds = memory_zeroed(set->rows, sizeof *folds);
    uint64_t *order = memory_zeroed(set->rows, sizeof *order);

    random_order(&random, folds, set->rows);
    for (size_t i = 0; i < set->rows; i++)
        order[i] = (uint64_t)set->target.codes.at[folds[i]] << 32 | folds[i];
    words_sort_by_key(order, set->rows);
    for (size_t i = 0; i < set->rows; i++)
        folds[(uint32_t)order[i]] = (uint32_t)(i % learner->options->folds);
    free(order);
    return folds;
}

static bool cross_validate(struct learner *learner)
{
    const struct training_set *set = learner->criteria.set;
    uint32_t *folds = assign_folds(learner);
    index_array parts[2] = {0}; /* to learn from, and to test on */
    size_t errors = 0;
    bool ok = true;

    for (size_t fold = 0; ok && fold < learner->options->folds; fold++) {
        struct exported_tree exported;
        parts[0].count = parts[1].count = 0;
        for (uint32_t row = 0; row < set->rows; row++)
            array_push(&parts[folds[row] == fold], row);
        if ((ok = learn(learner, &parts[0], &exported, &(size_t){0}))) {
            errors += exported_tree_errors(&exported, set, parts[1].at, parts[1].count, NULL);
            exported_tree_free(&exported);
        }
    }
    learner->training->cv_errors = (double)errors;
    array_free(&parts[0]);
    array_free(&parts[1]);
    free(folds);
    return ok;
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
        return exported_tree_errors(exported, learner->criteria.set, rows->at, rows->count, NULL);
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

    for (uint32_t row = 0; row < training->rows; row++)
        array_push(&rows, row);
    bool ok = learn(learner, &rows, &exported, &training->unpruned_nodes);
    if (ok) {
        training->errors = count_errors(learner, &exported, &rows);
        SWAP(struct tree, training->tree, exported.tree);
        exported_tree_free(&exported);
    }
    array_free(&rows);
    return ok && (!learner->options->folds || cross_validate(learner));
}

static bool check_options(const struct training_set *set, const struct train_options *options)
{
    for (size_t f = 0; options->subsets && f < set->features.count; f++)
        if (set->features.at[f].kind == ATTRIBUTE_DISCRETE &&
            set->features.at[f].size > MAX_SUBSET_VALUES)
            return fail("'%s' has %u values, and --subsets can group at most %d; --ignore it",
                        set->features.at[f].name, set->features.at[f].size, MAX_SUBSET_VALUES);
    if (!set->features.count)
        warn("there is no column but the class to learn from");
    else if (set->rows > 20 && set->target.size > set->rows / 2)
        warn("the class '%s' has %u values in %zu rows; check --target", set->target.name,
             set->target.size, set->rows);
    return options->folds <= set->rows ||
           fail("cannot make %zu folds of %zu row%s", options->folds, set->rows, PLURAL(set->rows));
}

static double *tabulate_phi(size_t most)
{
    double *phis = memory_resize(NULL, most + 1, sizeof *phis);

#pragma omp parallel for if (most > 100000)
    for (size_t n = 0; n <= most; n++)
        phis[n] = phi_by_logarithm((double)n);
    return phis;
}

bool tree_train(struct training *training, struct reader *input,
                const struct train_options *options)
{
    struct training_set set = {0};
    bool ok = training_set_read(&set, input, &options->columns) && check_options(&set, options);

    *training =
        (struct training){.rows = set.rows, .cv_errors = NAN, .test_rows = NAN, .test_errors = NAN};
    if (ok) {
        double *phis = tabulate_phi(set.rows);
        struct learner learner = {training,
                                  options,
                                  {&set, options->least, options->subsets, options->by_gain, phis},
                                  .random = random_start(options->seed, 0)};
        ok = team_run(run_learner, &learner);
        detail("growing took %.3f s, and pruning %.3f s", learner.growing, learner.pruning);
        free(phis);
    }
    training_set_free(&set);
    return ok;
}

struct reader *reader_of_training(struct training *training, const struct train_options *options,
                                  const struct head *from)
{
    static const struct column_spec headings[] = {{"nodes", TYPE_INT},
                                                  {"unpruned_nodes", TYPE_INT},
                                                  {"train_errors", TYPE_INT},
                                                  {"test_errors", TYPE_INT},
                                                  {"train_rows", TYPE_INT},
                                                  {"test_rows", TYPE_INT},
                                                  {"estimated_errors", TYPE_FLOAT},
                                                  {"cv_errors", TYPE_INT},
                                                  {"folds", TYPE_INT},
                                                  {0}};
    struct table *summary = table_create_report("summary", headings);

    table_add_numbers(
        summary, (double[]){(double)training->tree.nodes.count, (double)training->unpruned_nodes,
                            (double)training->errors, training->test_errors, (double)training->rows,
                            training->test_rows, training->tree.nodes.at[0].estimate,
                            training->cv_errors, options->folds ? (double)options->folds : NAN});
    struct reader *reader = reader_of_tree(&training->tree, from);
    side_data_put(&reader->head.side_data, summary);
    return reader;
}
