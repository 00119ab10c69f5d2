#include "formats/infer/role_infer.h"
#include "lib/cli/cli.h"
#include "lib/features/counts.h"
#include "lib/modules/records.h"

static struct module_options settings;
static struct scale_options scaling;
static struct matrix_options reading;
static bool transpose;

static const struct option options[] = {
    {"top", 'n', "N", "write at most N modules, or all", "50", .count = &settings.top, .least = 1,
     .or_all = true},
    {"min-rows", 'r', "N", "the fewest rows that a module may have", "5",
     .count = &settings.min_rows, .least = 2},
    {"min-cols", 'c', "N", "the fewest columns: 3, or a third of all if that is less",
     .count = &settings.min_cols, .least = 1},
    {"model", 0, "MODEL", "look for raised and lowered rows, for shared patterns, or both", "both",
     .choice = &settings.model, .choices = module_model_names},
    {"seeds", 0, "N", "grow N seeds", "384", .count = &settings.seeds, .least = 1},
    {"log2", 0, NULL, "take base-2 logarithms first", .flag = &scaling.log2},
    {"no-log", 0, NULL, "leave the values as they are, whatever they look like",
     .flag = &scaling.no_log},
    {"counts", 0, NULL, "the values are counts of reads: even out the depths, and take logarithms",
     .flag = &scaling.counts},
    {"no-counts", 0, NULL, "they are not, whatever they look like", .flag = &scaling.no_counts},
    {"na", 0, "TOKEN", "TOKEN also marks a missing value, in a stream too; may be repeated",
     .parse = missing_token_parse, .value = &cli.reading.cells, .repeatable = true},
    {"transpose", 0, NULL, "swap rows and columns first", .flag = &transpose},
    {"name", 0, "COL", "name the rows by this column", .string = &reading.name},
    {"ignore", 0, "COL", "leave out this column; may be repeated", .list = &reading.ignored},
    {0},
};

static const struct tool tool = {
    .name = "bibit-grow",
    .operands = "[FILE]...",
    .purpose = "Find modules: genes that rise, fall or move together in some samples.",
    .options = options,
    .random = true,
};

static void settle_options(void)
{
    if (scaling.counts && scaling.no_counts)
        die_usage("--counts excludes --no-counts");
    if (scaling.no_log && (scaling.log2 || scaling.counts))
        die_usage("--no-log excludes --log2 and --counts");
    settings.seed = cli.seed;
    cli_keep_names(reading.name);
    reading.missing = cli.reading.cells.missing;
}

int main(int argc, char **argv)
{
    struct module_search search;
    enum scale scale;

    cli_start(&tool, argc, argv);
    settle_options();
    struct reader *input = cli_open_input(WANT_TABLE);
    struct table *matrix = matrix_read(input, &reading);
    check(matrix);
    scaling.has_counts =
        counts_drop_summary_rows(matrix) || is_from_featurecounts(&input->head.schema);
    if (transpose)
        matrix = matrix_transpose(matrix);
    check(matrix_rescale(matrix, &scaling, &scale));
    check(modules_find(&search, matrix, &settings));

    struct reader *result = modules_records(&search, matrix, scale, input);
    modules_free(&search.modules);
    table_release(matrix);
    return cli_write_result(input, result);
}
