#include <unistd.h>

#include "lib/cli/cli.h"
#include "lib/tree/train.h"

static struct train_options settings;
static const char *stem, *test_path;
static char *stem_data, *stem_test;
static bool unseen, batch;

/* Those that the model does not take become incidental, and so stay out of the provenance. */
static struct option options[] = {
    {"model", 0, "NAME", "C4.5's tree, a small tree, a list of rules, or boosted trees", "c45",
     .choice = &settings.model, .choices = model_names},
    {"target", 0, "COL", "the class (default: the last data column)",
     .string = &settings.columns.target},
    {"ignore", 0, "COL", "leave out this column; may be repeated",
     .list = &settings.columns.ignored},
    {"stem", 'f', "STEM", "read C4.5's files STEM.names and STEM.data", .string = &stem,
     .incidental = true},
    {"unseen", 'u', NULL, "and count the errors on STEM.test", .flag = &unseen},
    {"test", 0, "FILE", "count the errors on this table", .string = &test_path, .incidental = true},
    {"folds", 0, "N", "measure the model by N-fold cross-validation", .count = &settings.folds,
     .least = 2},
    {"leaves", 0, "N", "small, rules: keep at most N leaves or rules",
     .count = &settings.most_leaves, .least = 1},
    {"weight", 0, "COL", "small, rules, boost: the weight of each row",
     .string = &settings.columns.weight},
    {"min-cases", 'm', "N", "the cases that two branches of any test must have", "2",
     .count = &settings.least, .least = 1, .most = MAX_ROWS},
    {"confidence", 'c', "PERCENT", "the lower, the harder it prunes", "25",
     .real = &settings.confidence, .most = 100},
    {"unpruned", 0, NULL, "do not prune", .flag = &settings.unpruned},
    {"subsets", 's', NULL, "let a branch take several values of a category",
     .flag = &settings.subsets},
    {"gain", 'g', NULL, "choose tests by gain, not by gain ratio", .flag = &settings.by_gain},
    {"trials", 't', "N",
     "grow by windowing, and keep the best of N trees (default with -w or -i: 10)",
     .count = &settings.trials, .least = 1},
    {"window", 'w', "N", "the rows in the first window", .count = &settings.window.first,
     .least = 1},
    {"increment", 'i', "N", "the rows to add to it at a time", .count = &settings.window.increment,
     .least = 1},
    {"batch", 'b', NULL, "grow one tree from all of the rows, which is the default",
     .flag = &batch},
    {0},
};

static const struct tool tool = {
    .name = "c45-train",
    .operands = "[FILE]...",
    .purpose = "Learn to predict a class, by a tree, a list of rules or boosted trees.",
    .options = options,
    .random = true,
};

/* The options that only some models take. */
static const struct {
    const char *const *names;
    unsigned first_model;
    unsigned last_model;
    const char *models;
} restrictions[] = {
    {(const char *[]){"leaves", NULL}, MODEL_SMALL, MODEL_RULES, "small or rules"},
    {(const char *[]){"weight", NULL}, MODEL_SMALL, MODEL_BOOST, "small, rules or boost"},
    {(const char *[]){"min-cases", "confidence", "unpruned", "subsets", "gain", "trials", "window",
                      "increment", "batch", NULL},
     MODEL_C45, MODEL_C45, "c45"},
};

static void restrict_option(struct option *option)
{
    for (size_t i = 0; i < COUNT_OF(restrictions); i++) {
        const char *const *names = restrictions[i].names;
        if (!names[text_find_name(text_of(option->name), names)] ||
            (settings.model >= restrictions[i].first_model &&
             settings.model <= restrictions[i].last_model))
            continue;
        if (cli_given(option->name))
            die_usage("--%s is for --model %s, not %s", option->name, restrictions[i].models,
                      model_names[settings.model]);
        option->incidental = true;
    }
}

static void settle_options(void)
{
    for (struct option *option = options; option->name; option++)
        restrict_option(option);
    if (!settings.trials && (settings.window.first || settings.window.increment))
        settings.trials = 10;
    if (settings.trials && (batch || settings.unpruned))
        die_usage("windowing picks among pruned trees, so it excludes --batch and --unpruned");
    if (stem && cli.operands.count)
        die_usage("-f names the input already; leave out '%s'", cli.operands.at[0]);
    if (unseen && (!stem || test_path))
        die_usage("-u reads STEM.test, so it needs -f STEM and excludes --test");
    if (test_path && cli.reading.skipped.count)
        die_usage(
            "--skip would leave those lines out of the test file too; pass the training file through adit-import --skip");
    if (settings.confidence < 1)
        warn("--confidence is in percent, so %g prunes very hard; the default is 25",
             settings.confidence);
    if (test_path && strcmp(test_path, "-") == 0 && !stem &&
        text_is_among(text_of("-"), cli_files()))
        die_usage("the training and test rows cannot both be standard input; name a FILE");
    if (test_path && strcmp(test_path, "-") != 0)
        check(access(test_path, R_OK) == 0 || fail_errno("%s: cannot open", test_path));
    settings.seed = cli.seed;
}

static struct reader *open_file(char *const *path)
{
    struct reader *input = input_open(path, 1, &cli.reading);

    check(input);
    return input;
}

/* `path` keeps the name for the reader. */
static struct reader *open_stem(char **path, const char *ending)
{
    byte_array name = {0};

    bytes_printf(&name, "%s.%s", stem, ending);
    *path = name.at;
    check(input_format_parse("c45", &cli.reading.format));
    struct reader *input = open_file(path);
    cli.reading.format = NULL;
    return input;
}

static void test_model(struct training *training)
{
    struct model model = trained_model(training);
    size_t rows;
    size_t errors;

    struct reader *input =
        unseen ? open_stem(&stem_test, "test") : open_file((char *const *)&test_path);
    check(model_test(&model, input, &rows, &errors) || fail_at("the test file"));
    training->test_rows = (double)rows;
    training->test_errors = (double)errors;
    reader_close(input);
}

int main(int argc, char **argv)
{
    struct training training;

    cli_start(&tool, argc, argv);
    settle_options();
    struct reader *input = stem ? open_stem(&stem_data, "data") : cli_open_input(WANT_TABLE);
    check(train(&training, input, &settings));
    if (unseen || test_path)
        test_model(&training);

    return cli_write_result(input, reader_of_training(&training, &input->head));
}
