#include "formats/record/selector.h"
#include "lib/cli/cli.h"
#include "lib/eval/evaluate.h"
#include "lib/kinds/predictions/predictions.h"

static struct evaluate_options settings;

static struct option options[] = {
    {"truth", 't', "COL",
     "the column of true values; after adit-predict it is usually the model's target", "label",
     .string = &settings.truth},
    {"predicted", 'p', "COL",
     "the column to score; for classes and numbers it is 'predicted' unless given", "cluster",
     .string = &settings.predicted},
    {"as", 0, "WHAT", "what the columns hold, unless the records tell", .choice = &settings.outcome,
     .choices = outcome_names},
    {0},
};

static const struct tool tool = {
    .name = "adit-eval",
    .operands = "[FILE]...",
    .purpose = "Score predicted classes, numbers or clusters against the truth.",
    .options = options,
};

/* The provenance must tell what was used. */
static void change_preset(const char *name, const char *preset)
{
    for (struct option *option = options; option->name; option++)
        if (strcmp(option->name, name) == 0)
            option->preset = preset;
}

/* Only adit-predict's own column tells: in a table, numbers may stand for anything. */
static void guess_outcome(const struct head *head)
{
    size_t column = prediction_column(head);

    if (column == NO_COLUMN ||
        (cli_given("predicted") && strcmp(settings.predicted, "predicted") != 0))
        die_usage(
            "records of the kind '%s' do not tell how to score them; use --as clusters, classes or numbers",
            head->kind);
    enum type type = head->schema.at[column]->type;
    settings.outcome = type == TYPE_FLOAT ? OUTCOME_NUMBERS
                       : type == TYPE_INT ? OUTCOME_CLUSTERS
                                          : OUTCOME_CLASSES;
    change_preset("as", outcome_names[settings.outcome]);
}

static bool has_assigned_clusters(const struct head *head)
{
    size_t column = prediction_column(head);

    return column != NO_COLUMN && head->schema.at[column]->type == TYPE_INT &&
           strcmp(head->kind, "clusters") != 0;
}

/* The model's target, unless it is absent and `label` can stand for it. */
static void guess_truth(const struct head *head)
{
    const char *target = prediction_target(head);
    bool labelled = settings.outcome != OUTCOME_NUMBERS &&
                    schema_find(&head->schema, settings.truth) != NO_COLUMN;
    struct selector truth;

    if (target && (!labelled || (settings.outcome == OUTCOME_CLASSES &&
                                 schema_find(&head->schema, target) != NO_COLUMN)))
        change_preset("truth", settings.truth = memory_string(target));
    if (!selector_find(&truth, &head->schema, text_of(settings.truth))) {
        struct error reason = *error_latest();
        die_usage("%s; name the true values with --truth", reason.message);
    }
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(WANT_TABLE);
    if (!cli_given("as") && strcmp(input->head.kind, "clusters") != 0)
        guess_outcome(&input->head);
    if ((settings.outcome != OUTCOME_CLUSTERS || has_assigned_clusters(&input->head)) &&
        !cli_given("predicted"))
        change_preset("predicted", settings.predicted = "predicted");
    if (!cli_given("truth"))
        guess_truth(&input->head);
    head_init(&head, "scores", NULL);
    struct table *scores = evaluate(input, &settings, &head.side_data);
    check(scores);

    head_add_provenance(&head, &input->head);
    schema_share_all(&head.schema, &scores->schema);
    reader_close(input);
    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(scores, output));
    table_release(scores);
    return cli_finish(NULL, &head, output);
}
