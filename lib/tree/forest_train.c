/* From a training set to a small tree, rules or boosted trees, with their errors. */
#include "lib/base/pipeline.h"
#include "lib/base/team.h"
#include "lib/tree/copies.h"
#include "lib/tree/forest_grow.h"
#include "lib/tree/train.h"

struct learner {
    struct training *training;
    struct training_set *set;
    const struct train_options *options;
    struct binned_table table;
};

struct assessment {
    const struct forest *forest;
    const struct binned_table *table;
    const index_array *rows;
    double *probabilities; /* for each of those rows; or NULL */
    _Atomic size_t errors;
};

static void assess_block(void *context, size_t index)
{
    struct assessment *assessment = context;
    const struct binned_table *table = assessment->table;
    const index_array *rows = assessment->rows;
    struct table_block block = binned_table_block(table, index);
    size_t classes = table->classes;
    double *probabilities = memory_resize(NULL, block.base.count * classes, sizeof(double));
    size_t errors = 0;

    forest_classify(assessment->forest, &block.base, probabilities);
    for (size_t i = indices_below(rows, block.first);
         i < rows->count && rows->at[i] < block.first + block.base.count; i++) {
        const double *own = probabilities + (rows->at[i] - block.first) * classes;
        errors += most_probable(own, classes) != table->labels[rows->at[i]];
        if (assessment->probabilities)
            memcpy(assessment->probabilities + i * classes, own, classes * sizeof *own);
    }
    assessment->errors += errors;
    free(probabilities);
}

/* Counts the errors on those rows, which ascend. */
static size_t assess(const struct learner *learner, const index_array *rows, double *probabilities)
{
    struct assessment assessment = {&learner->training->forest, &learner->table, .rows = rows};

    assessment.probabilities = probabilities;
    team_for(binned_table_blocks(&learner->table), assess_block, &assessment);
    return assessment.errors;
}

static void grow(const struct learner *learner, const index_array *rows)
{
    static forest_grow_function *const growers[] = {[FOREST_SMALL] = grow_small_tree,
                                                    [FOREST_RULES] = grow_rule_list,
                                                    [FOREST_BOOST] = grow_boosted_trees};
    struct forest *forest = &learner->training->forest;

    forest_truncate(forest, 0);
    growers[forest->form](forest,
                          &(struct forest_job){&learner->table, rows, learner->options->most_leaves,
                                               learner->options->seed});
}

static bool run_fold(void *context, struct fold *fold)
{
    grow(context, &fold->learned);
    fold->errors = assess(context, &fold->held, fold->probabilities);
    return true;
}

static bool check_size(const struct learner *learner)
{
    const struct binned_table *table = &learner->table;
    double bins = 0;

    if (learner->training->forest.form == FOREST_BOOST)
        return memory_check_fits(2.0 * sizeof(float) * (double)(table->rows * table->classes),
                                 "a score for each row and class");
    for (size_t c = 0; c < table->column_count; c++)
        bins += table->columns[c].size;
    return memory_check_fits(bins * (double)table->classes * sizeof(uint64_t),
                             "a count for each value and class");
}

static uint32_t *find_originals(const struct binned_table *table)
{
    struct copy_finder finder;

    copy_finder_init(&finder, table->labels, table->rows);
    for (size_t c = 0; c < table->varying.count; c++) {
        const struct binned_column *column = &table->columns[table->varying.at[c]];
        copy_finder_add(&finder, (struct column_codes){
                                     .bytes = column->bins,
                                     .rows = column->kind == FEATURE_SPARSE ? &column->rows : NULL,
                                     .size = column->size});
    }
    return copy_finder_finish(&finder);
}

static bool run_learner(void *context)
{
    struct learner *learner = context;
    struct training *training = learner->training;
    double start = clock_seconds();
    index_array rows = {0};

    if (!binned_table_init(&learner->table, &training->forest.features, learner->set) ||
        !check_size(learner))
        return false;
    if (training->validation.folds || training->forest.form == FOREST_BOOST)
        learner->set->originals = find_originals(&learner->table);
    double binned = clock_seconds();
    if (training->validation.folds &&
        !cross_validate(&training->validation, learner->set, run_fold, learner))
        return false;
    for (uint32_t row = 0; row < training->rows; row++)
        array_push(&rows, row);
    grow(learner, &rows);
    double grown = clock_seconds();
    training->errors = assess(learner, &rows, NULL);
    detail("binning took %.3f s, growing %.3f s, and counting errors %.3f s", binned - start,
           grown - binned, clock_seconds() - grown);
    array_free(&rows);
    return true;
}

bool forest_train(struct training *training, struct training_set *set,
                  const struct train_options *options)
{
    struct learner learner = {training, set, .options = options};
    struct forest *forest = &training->forest;

    forest->form = (enum forest_form)(options->model - MODEL_SMALL);
    if (forest->form == FOREST_BOOST && set->target.size > MOST_BOOSTED_CLASSES)
        return fail("'%s' has %u classes, and --model boost takes %d at most; use --model small or "
                    "c45, or name another class with --target",
                    set->target.name, set->target.size, MOST_BOOSTED_CLASSES);
    forest->target = memory_string(set->target.name);
    dictionary_add_all(&forest->classes, set->target.values);
    bool ok = team_run(run_learner, &learner);
    binned_table_free(&learner.table);
    forest_drop_unused(forest);
    return ok;
}
