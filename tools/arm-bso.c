#include "lib/cli/cli.h"
#include "lib/rules/recount.h"

static struct rule_options settings = {.load.shard = &cli.shard, .swarm.device = &cli.device};

static const char *old_rules;

static const char *const measures[] = {"support",  "confidence", "lift",
                                       "leverage", "fitness",    NULL};
static const char *const regions[] = {"guided", "next", "modulo", "syntactic", NULL};
static const char *const searches[] = {"tabu", "sls", NULL};
static const char *const offloads[] = {"all", "regions", "search", "evaluation", NULL};

static bool parse_level(const char *text, void *value)
{
    double *level = value;
    char *end;

    *level = strtod(text, &end);
    return strcmp(text, "off") == 0 || (!*end && *level > 0 && *level <= 1) ||
           fail("expected a number above 0 and up to 1, or off");
}

static const struct option options[] = {
    {"top", 'n', "N", "how many rules to keep, or all that reach the thresholds", "100",
     .count = &settings.top, .least = 1, .or_all = true},
    {"by", 'b', "MEASURE", "what ranks them", "leverage", .choice = &settings.by,
     .choices = measures},
    {"significance", 0, "P", "keep only sound rules, at this level; 0.05 unless a count is asked",
     .parse = parse_level, .value = &settings.significance, .hints = "off"},
    {"max-overlap", 0, "F", "skip a rule whose baskets are so much like a better one's",
     .real = &settings.max_overlap, .most = 1},
    {"keep-redundant", 0, NULL, "keep rules that are no more confident than a shorter one",
     .flag = &settings.keep_redundant},
    {"one-per-itemset", 0, NULL, "of rules with the same items, keep only the best",
     .flag = &settings.one_per_itemset},
    {"per-item", 0, "K", "write each item's K best rules to another, for adit-predict",
     .count = &settings.per_item, .least = 1},
    {"rules", 0, "FILE", "do not search, but measure these rules in the baskets",
     .string = &old_rules},
    {"min-count", 0, "N", "the fewest baskets that must hold a whole rule",
     .count = &settings.load.min_count, .least = 1, .most = MAX_BASKETS},
    {"min-support", 0, "F", "the same, as a share of all baskets",
     .real = &settings.load.min_support, .most = 1},
    {"min-confidence", 0, "F", "the least confidence", "0", .real = &settings.min_confidence,
     .most = 1},
    {"max-antecedent", 0, "N", "the most items before the arrow", "4",
     .count = &settings.max_size[ANTECEDENT], .least = 1, .most = MAX_SIDE},
    {"max-consequent", 0, "N", "the most items after it", "1",
     .count = &settings.max_size[CONSEQUENT], .least = 1, .most = MAX_SIDE},
    {"antecedent", 0, "GLOB", "only these items before the arrow; may be repeated",
     .list = &settings.load.patterns[ANTECEDENT]},
    {"consequent", 0, "GLOB", "only these items after it; may be repeated",
     .list = &settings.load.patterns[CONSEQUENT]},
    {"exclude", 0, "GLOB", "these items on neither side; may be repeated",
     .list = &settings.load.excluded},
    {"items", 0, "COL", "the column that holds the baskets", .string = &settings.load.column},
    {"alpha", 0, "W", "the weight of confidence in fitness", "0.5", .real = &settings.alpha,
     .most = 1e6},
    {"beta", 0, "W", "the weight of support in fitness", "0.5", .real = &settings.beta,
     .most = 1e6},
    {"exact", 0, NULL, "prove the result by branch and bound", .flag = &settings.exact},
    {"time", 0, "SECONDS", "search for no longer than this", .real = &settings.seconds},
    {"effort", 0, "F", "scale the work after which the swarm stops", "1",
     .real = &settings.swarm.effort},
    {"iterations", 0, "N", "stop after N iterations instead", .count = &settings.swarm.iterations,
     .least = 1},
    {"regions", 0, "HOW", "where the bees start", "guided", .choice = &settings.swarm.regions,
     .choices = regions},
    {"search", 0, "HOW", "how they move", "tabu", .choice = &settings.swarm.search,
     .choices = searches},
    {"bees", 0, "N", "how many there are", "64", .count = &settings.swarm.bees, .least = 1,
     .most = 1024},
    {"flip", 0, "N", "the digits that next changes, and modulo's stride", "3",
     .count = &settings.swarm.flip, .least = 1, .most = INT32_MAX},
    {"distance", 0, "N", "how far syntactic goes from the reference", "2",
     .count = &settings.swarm.distance, .least = 1, .most = INT32_MAX},
    {"offload", 0, "STEP", "what the GPU does", "all", .choice = &settings.swarm.offload,
     .choices = offloads, .incidental = true},
    {0},
};

static const struct tool tool = {
    .name = "arm-bso",
    .operands = "[FILE]...",
    .purpose = "Find the best association rules in baskets, with a bee swarm.",
    .options = options,
    .random = true,
    .kernels = true,
    .shards = true,
};

static const char *const of_swarm[] = {"effort", "iterations", "regions", "search", "bees",
                                       "flip",   "distance",   "offload", "gpus",   NULL};
static const char *const of_search[] = {"top",
                                        "by",
                                        "significance",
                                        "max-overlap",
                                        "keep-redundant",
                                        "max-antecedent",
                                        "max-consequent",
                                        "exact",
                                        "time",
                                        "shard",
                                        NULL};
static const char *const of_choice[] = {"per-item",    "one-per-itemset", "min-count",
                                        "min-support", "min-confidence",  "antecedent",
                                        "consequent",  "exclude",         NULL};

static void refuse(const char *mode, const char *const *names)
{
    for (; *names; names++)
        if (cli_given(*names))
            die_usage("%s does not go with --%s", mode, *names);
}

static void check_options(void)
{
    bool all = settings.top == SIZE_MAX;
    const char *no_search = old_rules ? "--rules" : settings.per_item ? "--per-item" : NULL;

    if (no_search) {
        refuse(no_search, of_search);
        refuse(no_search, of_swarm);
    }
    if (old_rules)
        refuse("--rules", of_choice);
    for (size_t i = 0; old_rules && i < cli_files()->count; i++)
        if (strcmp(old_rules, "-") == 0 && strcmp(cli_files()->at[i], "-") == 0)
            die_usage("the rules and the baskets cannot both come from standard input");
    if ((no_search || all) && cli.device.choice == DEVICE_GPU)
        die_usage("%s has no swarm, and so nothing for --device gpu to run",
                  no_search ? no_search : "--top all");
    for (const char *const *name = of_swarm; all && *name; name++)
        if (cli_given(*name))
            warn("--top all has no swarm, so --%s has no effect", *name);
    if (cli.shard.count > 1 && settings.max_overlap < 1)
        die_usage("--max-overlap does not go with --shard: adit-merge has no baskets to compare");
    if (cli.shard.count > 1 && (settings.exact || all))
        warn("an exact search has one answer, so every shard finds the same rules");
}

/* Those who set a threshold of their own, or ask for every rule, get what they ask for. */
static void complete_options(void)
{
    bool untested = cli_given("min-count") || cli_given("min-support") || settings.keep_redundant ||
                    settings.top == SIZE_MAX || settings.per_item;

    if (!cli_given("significance"))
        settings.significance = untested ? 0 : NAN;
    if (!cli_given("min-support"))
        settings.load.min_support = 0;
    settings.load.min_count = MAX(settings.load.min_count, 1);
    settings.swarm.seed = cli.seed;
    settings.swarm.offload_given = cli_given("offload");
}

int main(int argc, char **argv)
{
    cli_start(&tool, argc, argv);
    check_options();
    complete_options();
    struct reader *input = cli_open_input(WANT_BASKETS);
    struct reader *rules =
        old_rules ? rules_recount(input, old_rules, &settings) : rules_mine(input, &settings);
    check(rules);
    return cli_write_result(input, rules);
}
