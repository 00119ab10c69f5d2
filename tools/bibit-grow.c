#include "lib/cli/gpus.h"
#include "lib/cli/matrix_input.h"
#include "lib/modules/records.h"

static struct module_options settings = {.device = &cli.device};
static struct scale_options scaling;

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
    {0},
};

static const struct tool tool = {
    .name = "bibit-grow",
    .operands = "[FILE]...",
    .purpose = "Find modules: genes that rise, fall or move together in some samples.",
    .options = options,
    .shared_options = matrix_input_options,
    .kernels = true,
    .random = true,
};

int main(int argc, char **argv)
{
    struct module_search search;
    struct reader *input;
    enum scale scale;

    cli_start(&tool, argc, argv);
    cli_start_gpus();
    settings.seed = cli.seed;
    struct table *matrix = cli_read_matrix(&input, &scaling);
    check(matrix_rescale(matrix, &scaling, &scale));
    check(modules_find(&search, matrix, &settings));

    struct reader *result = modules_records(&search, matrix, scale, input);
    modules_free(&search.modules);
    table_release(matrix);
    return cli_write_result(input, result);
}
