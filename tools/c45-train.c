#include <unistd.h>

#include "lib/cli/cli.h"
#include "lib/kinds/model.h"
#include "lib/tree/train.h"

static struct train_options settings;
static const char *stem, *test_path;
static char *stem_data, *stem_test;
static bool unseen, batch;

static const struct option options[] = {
    {"target", 0, "COL", "the class (default: the last data column)",
     .string = &settings.columns.target},
    {"ignore", 0, "COL", "leave out this column; may be repeated",
     .list = &settings.columns.ignored},
    {"stem", 'f', "STEM", "read C4.5's files STEM.names and STEM.data", .string = &stem,
     .incidental = true},
    {"unseen", 'u', NULL, "and count the errors on STEM.test", .flag = &unseen},
    {"test", 0, "FILE", "count the errors on this table", .string = &test_path, .incidental = true},
    {"folds", 0, "N", "count the errors of N-fold cross-validation", .count = &settings.folds,
     .least = 2},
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
    .purpose = "Grow a decision tree, as C4.5 Release 8 does.",
    .options = options,
    .random = true,
};

static void settle_options(void)
{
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

static void test_tree(struct training *training)
{
    size_t rows;
    size_t errors;

    struct reader *input =
        unseen ? open_stem(&stem_test, "test") : open_file((char *const *)&test_path);
    check(model_test(&(struct model){&tree_model, &training->tree}, input, &rows, &errors) ||
          fail_at("the test file"));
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
    check(tree_train(&training, input, &settings));
    if (unseen || test_path)
        test_tree(&training);

    return cli_write_result(input, reader_of_training(&training, &settings, &input->head));
}
