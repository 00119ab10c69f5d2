#include "lib/cli/cli.h"
#include "lib/kinds/model.h"

static struct predict_options settings;

static const struct option options[] = {
    {"probabilities", 'p', NULL, "also give the probability of every class",
     .flag = &settings.probabilities},
    {"cost", 0, "CLASS=C", "missing CLASS costs C, where missing another costs 1; may be repeated",
     .list = &settings.costs},
    {"explain", 0, NULL, "also give the reason for each predicted class",
     .flag = &settings.explain},
    {"frequencies", 0, NULL, "give a tree's own shares of the classes, without shrinking them",
     .flag = &settings.frequencies},
    {"interval", 0, "P", "also give bounds that hold a share P of the true values, such as 0.9",
     .real = &settings.interval, .least = 0.01, .most = 0.99},
    {"ahead", 0, "K", "forecast blank targets from earlier predictions, and add K more rows",
     .count = &settings.ahead, .most = 100000},
    {"lines", 'l', NULL, "for topics: each line is a document", .flag = &cli.reading.by_lines},
    {"files", 0, NULL, "for topics: each file is a document, whatever it looks like",
     .flag = &cli.reading.by_files},
    {"text", 't', "COL", "for topics: a table has a document in COL of each row; may be repeated",
     .list = &settings.texts},
    {"top", 'n', "N", "for rules: recommend N items for each basket (default: 5)",
     .count = &settings.top, .least = 1},
    {"power", 0, "P", "for rules: add up their gains to the power P (default: 3)",
     .real = &settings.power, .least = 0.1, .most = 16},
    {"hide-one", 0, NULL, "for rules: hide an item of each basket, and give the hit rate",
     .flag = &settings.hide_one},
    {0},
};

static const struct tool tool = {
    .name = "adit-predict",
    .operands = "MODEL [FILE]...",
    .purpose = "Add a model's prediction to each record.",
    .options = options,
    .random = true,
};

static struct reader *open_model(struct model *model)
{
    char *const *path = cli.operands.at;
    const char *name = source_name(
        cli_take_operand("a model, as c45-train, gria-fit, moga-cluster or arm-bso writes"));

    if (strcmp(*path, "-") == 0 && text_is_among(text_of("-"), cli_files()))
        die_usage("the model and the records cannot both be standard input; name a FILE");
    struct reader *stored = input_open_stream(
        path, 1, "name the model first, as c45-train, gria-fit, moga-cluster or arm-bso wrote it");
    check(stored);
    check(model_read(model, stored) || fail_at("%s", name));
    return stored;
}

static struct reader *open_input(const struct model *model)
{
    bool whole = cli.reading.by_lines || cli.reading.by_files;

    if (cli.reading.by_lines + cli.reading.by_files + (settings.texts.count > 0) > 1)
        die_usage("choose one of --lines, --files and --text");
    if ((whole || settings.texts.count) && model_want(model) != WANT_DOCUMENTS)
        die_usage("this model reads no documents; leave out --lines, --files and --text");
    for (size_t i = 0; i < settings.texts.count; i++)
        cli_keep_text(settings.texts.at[i]);
    return cli_open_input(settings.texts.count ? WANT_TABLE : model_want(model));
}

int main(int argc, char **argv)
{
    struct model model;
    struct head head;

    cli_start(&tool, argc, argv);
    settings.forecast = cli_given("ahead");
    settings.seed = cli.seed;
    struct reader *stored = open_model(&model);
    /* Dates that do not show their order would stay text, which cannot go on. */
    if (settings.ahead && !cli.reading.cells.date_order)
        cli.reading.cells.date_order = date_columns_order(&stored->head);
    struct reader *input = open_input(&model);
    struct reader *records = model_convert(&model, input, &settings);
    check(records);
    head_copy(&head, &records->head);
    head_add_provenance(&head, &stored->head);
    reader_close(stored);
    struct predictor *predictor = predictor_create(&model, &settings, &head);
    check(predictor);

    struct writer *output = cli_open_output(&head);
    check(predictor_run(predictor, records, output));
    if (records != input)
        reader_close(records);
    model_free(&model);
    return cli_finish(input, &head, output);
}
