#include "lib/cli/cli.h"
#include "lib/cluster/cluster.h"

static struct cluster_options settings = {.device = &cli.device};
static bool fast, standardize, no_standardize;

static const char *const algorithms[] = {"nsga2", "spea2", "ga", NULL};
static const char *const objectives[] = {"ch", "db", NULL};
static const char *const layouts[] = {"document", "term", NULL};

static const struct option options[] = {
    {"clusters", 'k', "K",
     "how many clusters to make, or a range to choose from (default: 2..100 for documents, 2..12 for tables)",
     .parse = k_range_parse, .value = &settings.k},
    {"fast", 0, NULL, "local search alone, with no breeding", .flag = &fast},
    {"no-smooth", 0, NULL,
     "search the documents' own vectors, which borrow nothing from their neighbours",
     .flag = &settings.no_smooth},
    {"paper", 0, NULL, "the paper's method, with no local search",
     .flag = &settings.evolution.paper},
    {"algorithm", 0, "NAME", "how survivors are selected", "nsga2",
     .choice = &settings.evolution.algorithm, .choices = algorithms},
    {"objective", 0, "INDEX", "the one index of --algorithm ga", "ch",
     .choice = &settings.evolution.objective, .choices = objectives},
    {"population", 0, "N", "how many partitions evolve (default: 16, or 300 with --paper)",
     .count = &settings.evolution.population, .least = 1, .most = 100000},
    {"generations", 0, "N", "for how long at most (default: 30, or 1000 with --paper)",
     .count = &settings.evolution.generations},
    {"pick", 0, "RULE",
     "the solution to give: by modularity, ch or db, or its number in the front (default: modularity, or ch with --paper)",
     .parse = pick_parse, .value = &settings.pick, .hints = "modularity ch db"},
    {"standardize", 0, NULL,
     "compare rows by distance, with all columns on one scale (default: for up to 50 columns)",
     .flag = &standardize},
    {"no-standardize", 0, NULL, "compare rows by their direction", .flag = &no_standardize},
    {"ignore", 0, "COL", "keep this column out of the clustering; may be repeated",
     .list = &settings.dataset.ignored},
    {"gpu-layout", 0, "NAME", "what a GPU's threads go over", "document",
     .choice = &settings.layout, .choices = layouts, .incidental = true},
    {0},
};

static const struct tool tool = {
    .name = "moga-cluster",
    .operands = "[FILE]...",
    .purpose = "Find the topics of documents, or the clusters of a table.",
    .options = options,
    .random = true,
    .kernels = true,
    .shards = true,
};

static void complete_options(struct evolution_options *evolution)
{
    if (fast && (evolution->paper || cli_given("generations")))
        die_usage("--fast breeds no generations, so it excludes --paper and --generations");
    if (cli_given("objective") && evolution->algorithm != ALGORITHM_GA)
        die_usage("--objective needs --algorithm ga; the others use both indices");
    if (standardize && no_standardize)
        die_usage("choose one of --standardize and --no-standardize");
    if (standardize || no_standardize || evolution->paper)
        settings.dataset.standardize = standardize ? STANDARDIZE_ALWAYS : STANDARDIZE_NEVER;
    if (!cli_given("population"))
        evolution->population = evolution->paper ? 300 : 16;
    if (!cli_given("generations") && !fast)
        evolution->generations = evolution->paper ? 1000 : 30;
    if (!cli_given("pick"))
        settings.pick = pick_by_default(evolution->paper);
    if (cli.shard.count && settings.pick.rule == PICK_NUMBER)
        die_usage("each shard numbers its own front; give --pick %zu to adit-merge",
                  settings.pick.number);
    settings.shard = cli.shard;
    evolution->seed = cli.seed;
    settings.layout_given = cli_given("gpu-layout");
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    complete_options(&settings.evolution);
    struct reader *input = cli_open_input(WANT_TABLE);
    struct table *records = cluster(input, &settings, &head);
    check(records);

    struct writer *output = cli_open_output(&head);
    check(flow_copy_table(records, output));
    table_release(records);
    return cli_finish(input, &head, output);
}
