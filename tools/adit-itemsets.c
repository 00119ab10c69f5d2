#include "lib/cli/cli.h"
#include "lib/rules/itemsets.h"

static struct itemset_options settings = {.load.shard = &cli.shard};

static const char *const kinds[] = {"closed", "frequent", "maximal", NULL};

static const struct option options[] = {
    {"kind", 0, "KIND", "which itemsets to list", "closed", .choice = &settings.kind,
     .choices = kinds},
    {"top", 'n', "N", "how many to keep, or all that reach the threshold", "100",
     .count = &settings.top, .least = 1, .or_all = true},
    {"min-count", 0, "N", "the fewest baskets that must hold a set", "1",
     .count = &settings.load.min_count, .least = 1, .most = MAX_BASKETS},
    {"min-support", 0, "F", "the same, as a share of all baskets", "0",
     .real = &settings.load.min_support, .most = 1},
    {"min-size", 0, "N", "the fewest items in a set", "1", .count = &settings.min_size, .least = 1},
    {"max-size", 0, "N", "the most items in a set", "all", .count = &settings.max_size, .least = 1,
     .or_all = true},
    {"exclude", 0, "GLOB", "leave these items out of the baskets; may be repeated",
     .list = &settings.load.excluded},
    {"items", 0, "COL", "the column that holds the baskets", .string = &settings.load.column},
    {0},
};

static const struct tool tool = {
    .name = "adit-itemsets",
    .operands = "[FILE]...",
    .purpose = "List the sets of items that are most often in a basket together.",
    .options = options,
};

static void check_options(void)
{
    bool threshold = cli_given("min-count") || cli_given("min-support");

    if (!threshold && settings.kind == ITEMSETS_MAXIMAL)
        die_usage("--kind maximal needs a threshold; give --min-count or --min-support");
    if (!threshold && settings.top == SIZE_MAX)
        die_usage("--top all needs a threshold; give --min-count or --min-support");
    if (settings.min_size > settings.max_size)
        die_usage("--min-size is more than --max-size");
}

int main(int argc, char **argv)
{
    cli_start(&tool, argc, argv);
    check_options();
    struct reader *input = cli_open_input(WANT_BASKETS);
    struct reader *itemsets = itemsets_mine(input, &settings);
    check(itemsets);
    return cli_write_result(input, itemsets);
}
