#include "lib/cli/cli.h"
#include "lib/gmdh/fit.h"
#include "lib/kinds/formula/formula.h"

enum { MAX_MODELS = 1000000000, MAX_TERMS = 1000 };

static struct fit_settings settings = {.reading = &cli.reading, .degree = 1};

static const char *const generator_names[] = {"exhaustive", "directed", NULL};
static const char *const step_names[] = {"relax", "refit", NULL};

static const struct option options[] = {
    {"target", 0, "COL", "the column to explain (default: the last data column)",
     .string = &settings.columns.target},
    {"ignore", 0, "COL", "leave out this column; may be repeated",
     .list = &settings.columns.ignored},
    {"split", 0, "A:B:C", "the shares of the training, validation and holdout rows", "60:20:20",
     .parse = split_parse, .value = &settings.split},
    {"ordered", 0, NULL, "take the parts as consecutive blocks, not interleaved",
     .flag = &settings.split.ordered},
    {"lags", 0, "N", "also offer the N rows before, the target's too; implies --ordered", "0",
     .count = &settings.lags, .most = MAX_FORMULA_LAG},
    {"lagged", 0, "COL", "give only this column its lags; may be repeated",
     .list = &settings.lagged},
    {"max-terms", 0, "N", "the most terms (default: 25, or more for a straight line)",
     .count = &settings.max_terms, .least = 1, .most = MAX_TERMS},
    {"degree", 0, "N", "offer just the columns and their products, of up to N columns",
     .count = &settings.degree, .least = 1, .most = MAX_FORMULA_DEGREE},
    {"generator", 0, "KIND", "which of those products are offered (default: exhaustive)",
     .choice = &settings.generator, .choices = generator_names},
    {"force", 0, "TERM", "keep this term, such as log(x) or a*b^2, in the model; may be repeated",
     .list = &settings.forced},
    {"no-intercept", 0, NULL, "fit no constant term", .flag = &settings.no_intercept},
    {"all-terms", 0, NULL, "no search: least squares on every term", .flag = &settings.all_terms},
    {"freedom", 0, "F", "the models that each iteration keeps", "400", .count = &settings.freedom,
     .least = 1, .most = MAX_MODELS},
    {"iterations", 0, "R", "the most iterations", "50", .count = &settings.iterations, .least = 1,
     .most = MAX_MODELS},
    {"step", 0, "KIND", "how a model takes on a term", "relax", .choice = &settings.step,
     .choices = step_names},
    {"paper", 0, NULL, "give the model with the lowest validation error, as the search left it",
     .flag = &settings.paper},
    {"models", 0, "N", "list the best N sets of terms, or all models, in the side table 'models'",
     "100", .count = &settings.models, .or_all = true},
    {0},
};

static const struct tool tool = {
    .name = "gria-fit",
    .operands = "[FILE]...",
    .purpose = "Find a short formula for one column in terms of the others.",
    .options = options,
};

static void settle_options(void)
{
    settings.split.ordered |= settings.lags > 0;
    settings.shapes = !cli_given("degree") && !cli_given("generator") && !settings.paper &&
                      !settings.all_terms && !settings.no_intercept;
    if (settings.lagged.count && !settings.lags)
        die_usage("--lagged needs --lags, to say how far back to look");
    if (settings.max_terms && (settings.paper || settings.all_terms))
        die_usage("--paper and --all-terms select no final terms, so they exclude --max-terms");
    if (settings.all_terms && (settings.paper || settings.generator == GENERATOR_DIRECTED))
        die_usage("--all-terms does not search, so it excludes --paper and --generator directed");
    if (!settings.all_terms && !settings.split.shares[VALIDATION])
        die_usage("the search needs validation rows; give them a share, or use --all-terms");
    if (settings.freedom * settings.iterations > MAX_MODELS)
        die_usage("--freedom times --iterations can be at most %d", MAX_MODELS);
}

int main(int argc, char **argv)
{
    cli_start(&tool, argc, argv);
    settle_options();
    struct reader *input = cli_open_input(WANT_TABLE);
    struct reader *model = gmdh_fit(input, cli_files(), &settings);
    check(model);
    return cli_write_result(input, model);
}
