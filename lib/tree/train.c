#include "lib/tree/train.h"

const char *const model_names[] = {"c45", "small", "rules", "boost", NULL};

static bool check_set(const struct training_set *set, const struct train_options *options)
{
    if (!set->features.count)
        warn("there is no column but the class to learn from");
    return options->folds <= set->rows ||
           fail("cannot make %zu folds of %zu row%s", options->folds, set->rows, PLURAL(set->rows));
}

bool train(struct training *training, struct reader *input, const struct train_options *options)
{
    bool c45 = options->model == MODEL_C45;
    struct training_set set = {.spooling = !c45};
    bool ok = training_set_read(&set, input, &options->columns);

    *training = (struct training){.rows = set.rows,
                                  .validation = {options->folds, options->seed, NAN, NAN, NAN},
                                  .unpruned_nodes = NAN,
                                  .test_rows = NAN,
                                  .test_errors = NAN};
    ok =
        ok && check_set(&set, options) && (c45 ? c45_train : forest_train)(training, &set, options);
    training_set_free(&set);
    return ok;
}

struct model trained_model(struct training *training)
{
    return training->tree.nodes.count ? (struct model){&tree_model, &training->tree}
                                      : (struct model){&forest_model, &training->forest};
}

static size_t count_filled_leaves(const struct tree *tree)
{
    size_t leaves = 0;

    for (size_t i = 0; i < tree->nodes.count; i++)
        leaves += !tree->nodes.at[i].branches && tree->nodes.at[i].weight > 0;
    return leaves;
}

struct reader *reader_of_training(struct training *training, const struct head *from)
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
                                                  {"leaves", TYPE_INT},
                                                  {"cv_auc", TYPE_FLOAT},
                                                  {"cv_log_loss", TYPE_FLOAT},
                                                  {0}};
    struct table *summary = table_create_report("summary", headings);
    const struct validation *validation = &training->validation;
    struct tree *tree = &training->tree;
    struct forest *forest = &training->forest;
    bool c45 = tree->nodes.count;

    table_add_numbers(
        summary, (double[]){(double)(c45 ? tree->nodes.count : forest_count_nodes(forest)),
                            training->unpruned_nodes, (double)training->errors,
                            training->test_errors, (double)training->rows, training->test_rows,
                            c45 ? tree->nodes.at[0].estimate : NAN, validation->errors,
                            validation->folds ? (double)validation->folds : NAN,
                            (double)(c45 ? count_filled_leaves(tree) : forest_count_leaves(forest)),
                            validation->auc, validation->log_loss});
    struct reader *reader = c45 ? reader_of_tree(tree, from) : reader_of_forest(forest, from);
    side_data_put(&reader->head.side_data, summary);
    return reader;
}
