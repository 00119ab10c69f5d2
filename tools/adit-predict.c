#include "lib/cli/cli.h"
#include "lib/formula/predict.h"
#include "lib/tree/predict.h"

static bool all_probabilities;

static const struct option options[] = {
    {"probabilities", 'p', NULL, "for a tree, also give the probability of every class",
     .flag = &all_probabilities},
    {0},
};

static const struct tool tool = {
    .name = "adit-predict",
    .operands = "MODEL [FILE]...",
    .purpose = "Add a model's prediction to each record.",
    .options = options,
};

/* Gives the output's head, and closes the model. */
static struct reader *open_records(const struct text_options *text, struct reader *model,
                                   struct head *head)
{
    struct reader *input = cli_open_input(text);

    head_copy(head, &input->head);
    head_add_provenance(head, &model->head);
    reader_close(model);
    return input;
}

/* Each kind of model has such a function, which gives main's result. */
static int apply_tree(struct reader *model, const char *name)
{
    struct text_options text = {.types_are_hints = true, .heed_names = true};
    struct tree tree;
    struct head head;

    check(tree_read(&tree, model) || fail_at("%s", name));
    tree_list_types(&tree, &text.types);
    struct reader *input = open_records(&text, model, &head);
    struct tree_predictor *predictor = tree_predictor_create(&tree, &head, all_probabilities);
    check(predictor);

    struct writer *output = cli_open_output(&head);
    check(tree_predictor_run(predictor, input, output));
    strings_free(&text.types);
    tree_free(&tree);
    return cli_finish(input, &head, output);
}

static int apply_formula(struct reader *model, const char *name)
{
    struct text_options text = {.types_are_hints = true, .heed_names = true};
    struct formula formula;
    struct head head;

    if (all_probabilities)
        die_usage("%s is a regression, which has no classes; leave out --probabilities", name);
    check(formula_read(&formula, model) || fail_at("%s", name));
    struct formula_predictor *predictor = formula_predictor_create(&formula);
    formula_predictor_list_types(predictor, &text.types);
    struct reader *input = open_records(&text, model, &head);
    check(formula_predictor_match(predictor, &head));

    struct writer *output = cli_open_output(&head);
    check(formula_predictor_run(predictor, input, output));
    strings_free(&text.types);
    formula_predictor_free(predictor);
    formula_free(&formula);
    return cli_finish(input, &head, output);
}

int main(int argc, char **argv)
{
    const struct text_options stream = {
        .refusal = "name the model first, as c45-train or gria-fit wrote it"};

    cli_start(&tool, argc, argv);
    char *const *path = cli.operands.at;
    const char *name = source_name(cli_take_operand("a model, as c45-train or gria-fit writes"));
    if (strcmp(*path, "-") == 0 && text_is_among(text_of("-"), cli_files()))
        die_usage("the model and the records cannot both be standard input; name a FILE");
    struct reader *model = input_open(path, 1, &stream);
    check(model);

    if (strcmp(model->head.kind, "tree") == 0)
        return apply_tree(model, name);
    if (strcmp(model->head.kind, "formula") == 0)
        return apply_formula(model, name);
    error_set(ERROR_DATA,
              "%s: records of the kind '%s' are no model; c45-train and gria-fit make them", name,
              model->head.kind);
    die();
}
