#include "lib/bicluster/binarize.h"
#include "formats/infer/role_infer.h"
#include "lib/cli/cli.h"
#include "lib/features/counts.h"

static struct binarize_options settings;
static struct matrix_options reading;
static bool transpose, counts, no_counts;

static const struct option options[] = {
    {"threshold", 't', "RULE",
     "a value is 1 from this point of its row up: mean, median, quantile:Q, zscore:Z or value:V",
     "mean", .parse = threshold_parse, .value = &settings.threshold,
     .hints = "mean median quantile: zscore: value:"},
    {"log2", 0, NULL, "take base-2 logarithms first", .flag = &settings.log2},
    {"counts", 0, NULL, "the values are counts of reads: even out the depths, and take logarithms",
     .flag = &counts},
    {"no-counts", 0, NULL, "they are not, whatever they look like", .flag = &no_counts},
    {"paper", 0, NULL, "as in BiBit's paper: counts stay raw, and a constant row is all ones",
     .flag = &settings.paper},
    {"drop-flat", 0, NULL, "leave out constant rows", .flag = &settings.drop_flat},
    {"na", 0, "TOKEN", "TOKEN also marks a missing value, in a stream too; may be repeated",
     .parse = missing_token_parse, .value = &cli.reading.cells, .repeatable = true},
    {"transpose", 0, NULL, "swap rows and columns first", .flag = &transpose},
    {"name", 0, "COL", "name the rows by this column", .string = &reading.name},
    {"ignore", 0, "COL", "leave out this column; may be repeated", .list = &reading.ignored},
    {0},
};

static const struct tool tool = {
    .name = "binarize",
    .operands = "[FILE]...",
    .purpose = "Mark the high values in each row of a matrix.",
    .options = options,
};

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    if (counts && no_counts)
        die_usage("--counts excludes --no-counts");
    settings.counts = counts ? COUNTS_YES : no_counts ? COUNTS_NO : COUNTS_AUTO;
    cli_keep_names(reading.name);
    reading.missing = cli.reading.cells.missing;
    struct reader *input = cli_open_input(WANT_TABLE);
    struct table *matrix = matrix_read(input, &reading);
    check(matrix);
    settings.has_counts =
        counts_drop_summary_rows(matrix) || is_from_featurecounts(&input->head.schema);
    if (transpose)
        matrix = matrix_transpose(matrix);
    check(binarize(matrix, &settings));

    head_init(&head, "matrix", &input->head);
    schema_share_all(&head.schema, &matrix->schema);
    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(matrix, output));
    table_release(matrix);
    return cli_finish(input, &head, output);
}
