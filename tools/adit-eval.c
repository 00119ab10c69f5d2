#include "lib/cli/cli.h"
#include "lib/eval/evaluate.h"

static struct evaluate_options settings;

static struct option options[] = {
    {"truth", 't', "COL", "the column of true values", "label", .string = &settings.truth},
    {"predicted", 'p', "COL", "the column to score; for classes it is predicted unless given",
     "cluster", .string = &settings.predicted},
    {"as", 0, "WHAT", "what the columns hold, unless the kind of records tells",
     .choice = &settings.outcome, .choices = outcome_names},
    {0},
};

static const struct tool tool = {
    .name = "adit-eval",
    .operands = "[FILE]...",
    .purpose = "Score predicted classes, or clusters, against known classes.",
    .options = options,
};

/* The provenance must tell the column that was used. */
static void expect_predicted_column(void)
{
    for (struct option *option = options; option->name; option++)
        if (option->string == &settings.predicted)
            settings.predicted = option->preset = "predicted";
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(NULL);
    if (!cli_given("as") && strcmp(input->head.kind, "clusters") != 0)
        die_usage(
            "records of the kind '%s' do not tell how to score them; use --as clusters or --as classes",
            input->head.kind);
    if (settings.outcome == OUTCOME_CLASSES && !cli_given("predicted"))
        expect_predicted_column();
    head_init(&head, "scores", NULL);
    struct table *scores = evaluate(input, &settings, &head.baggage);
    check(scores);

    head_add_provenance(&head, &input->head);
    schema_share_all(&head.schema, &scores->schema);
    reader_close(input);
    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(scores, output));
    table_release(scores);
    return cli_finish(NULL, &head, output);
}
