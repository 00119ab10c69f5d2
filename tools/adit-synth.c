#include "lib/cli/cli.h"
#include "lib/synth/expression_data.h"

static struct synth_options settings;

static const struct option options[] = {
    {"rows", 0, "N", "the rows of the matrix", "1000", .count = &settings.rows, .least = 1,
     .most = MAX_TABLE_RECORDS},
    {"cols", 0, "N", "its columns", "60", .count = &settings.cols, .least = 1,
     .most = MAX_COLUMNS - 1},
    {"count", 'n', "N", "how many biclusters to plant or to draw", "5", .count = &settings.count},
    {"height", 0, "N", "the rows of each", "30", .count = &settings.height, .least = 1},
    {"width", 0, "N", "the columns of each", "20", .count = &settings.width, .least = 1},
    {"noise", 0, "SD", "the standard deviation within a planted bicluster", "0.05",
     .real = &settings.noise},
    {"missing", 0, "F", "the share of the other cells that are missing", "0",
     .real = &settings.missing, .most = 1},
    {"linear", 0, NULL, "give intensities, not their base-2 logarithms", .flag = &settings.linear},
    {0},
};

static const struct tool tool = {
    .name = "adit-synth",
    .operands = "KIND",
    .purpose = "Make test data with a known answer. KIND is matrix or biclusters.",
    .options = options,
    .random = true,
};

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    const char *kind = cli_take_operand("a kind of data: matrix or biclusters");
    bool matrix = strcmp(kind, "matrix") == 0;
    if (!matrix && strcmp(kind, "biclusters") != 0)
        die_usage("no kind '%s'; there are matrix and biclusters", kind);
    if (cli.operands.count)
        die_usage("unexpected '%s'; sizes are options, as in --rows 100", cli.operands.at[0]);
    settings.seed = cli.seed;
    struct reader *data = matrix ? synth_matrix(&settings) : synth_biclusters(&settings);
    check(data);

    head_copy(&head, &data->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(data, output));
    return cli_finish(data, &head, output);
}
