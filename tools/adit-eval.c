#include "lib/cli/cli.h"
#include "lib/eval/evaluate.h"

static struct evaluate_options settings;

static const struct option options[] = {
    {"truth", 't', "COL", "the column of true values", "label", .string = &settings.truth},
    {"predicted", 'p', "COL", "the column to score against it", "cluster",
     .string = &settings.predicted},
    {"as", 0, "WHAT", "what the columns hold, unless the kind of records tells",
     .choice = &settings.outcome, .choices = outcome_names},
    {0},
};

static const struct tool tool = {
    .name = "adit-eval",
    .operands = "[FILE]...",
    .purpose = "Score clusters against known classes.",
    .options = options,
};

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(NULL);
    if (!cli_given("as") && strcmp(input->head.kind, "clusters") != 0)
        die_usage("records of the kind '%s' do not tell how to score them; use --as clusters",
                  input->head.kind);
    struct table *scores = evaluate(input, &settings);
    check(scores);

    head_init(&head, "scores", NULL);
    head_add_provenance(&head, &input->head);
    schema_share_all(&head.schema, &scores->schema);
    reader_close(input);
    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(scores, output));
    table_release(scores);
    return cli_finish(NULL, &head, output);
}
