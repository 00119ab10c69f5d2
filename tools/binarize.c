#include "lib/bicluster/binarize.h"
#include "lib/cli/matrix_input.h"

static struct binarize_options settings;

static const struct option options[] = {
    {"threshold", 't', "RULE",
     "a value is 1 from this point of its row up: mean, median, quantile:Q, zscore:Z or value:V",
     "mean", .parse = threshold_parse, .value = &settings.threshold,
     .hints = "mean median quantile: zscore: value:"},
    {"log2", 0, NULL, "take base-2 logarithms first", .flag = &settings.scaling.log2},
    {"paper", 0, NULL, "as in BiBit's paper: counts stay raw, and a constant row is all ones",
     .flag = &settings.paper},
    {"drop-flat", 0, NULL, "leave out constant rows", .flag = &settings.drop_flat},
    {0},
};

static const struct tool tool = {
    .name = "binarize",
    .operands = "[FILE]...",
    .purpose = "Mark the high values in each row of a matrix.",
    .options = options,
    .shared_options = matrix_input_options,
};

int main(int argc, char **argv)
{
    struct reader *input;
    struct head head;

    cli_start(&tool, argc, argv);
    struct table *matrix = cli_read_matrix(&input, &settings.scaling);
    check(binarize(matrix, &settings));

    head_init(&head, "matrix", &input->head);
    schema_share_all(&head.schema, &matrix->schema);
    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(matrix, output));
    table_release(matrix);
    return cli_finish(input, &head, output);
}
