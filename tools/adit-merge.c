#include "lib/bicluster/histogram.h"
#include "lib/cli/cli.h"
#include "lib/cluster/join.h"
#include "lib/rank/interleave.h"
#include "lib/rules/join.h"

static bool partial;
static struct pick pick;

static const struct option options[] = {
    {"partial", 0, NULL, "merge the shards that there are, though some are missing",
     .flag = &partial},
    {"pick", 0, "RULE",
     "for clusters: by modularity, ch or db, or a number in the joint front (default: as moga-cluster was told)",
     .parse = pick_parse, .value = &pick, .hints = "modularity ch db"},
    {0},
};

static const struct tool tool = {
    .name = "adit-merge",
    .operands = "FILE...",
    .purpose = "Join the shards of a run, and see that none is missing.",
    .options = options,
};

static bool holds(const struct roster *roster, const char *miner, const char *kind)
{
    return strcmp(roster->miner->tool, miner) == 0 &&
           strcmp(roster_reader(roster, 0)->head.kind, kind) == 0;
}

static struct reader *join(const struct roster *roster)
{
    if (holds(roster, "moga-cluster", "clusters")) {
        check(roster_is_untouched(roster, "clusters"));
        return clusters_join(roster, cli_given("pick") ? &pick : NULL);
    }
    if (cli_given("pick"))
        die_usage("--pick is for the shards of moga-cluster");
    bool rules = holds(roster, "arm-bso", "rules");
    struct reader *all = interleave(roster, rules ? SIZE_MAX : roster_top(roster));
    check(all);
    if (rules)
        return rules_join(roster, all);
    if (holds(roster, "bibit-gen", "histogram")) {
        check(roster_is_untouched(roster, "histograms"));
        return histogram_join(all);
    }
    check(
        holds(roster, "bibit-gen", "biclusters") ||
        fail(
            "%s was sharded, but each shard was then made into records of the kind '%s'; merge before that",
            roster->miner->tool, all->head.kind));
    return all;
}

int main(int argc, char **argv)
{
    struct roster roster;
    struct head head;

    cli_start(&tool, argc, argv);
    const string_array *files = cli_files();
    check(roster_open(&roster, files->at, files->count, partial));
    struct reader *whole = join(&roster);
    check(whole);
    head_copy(&head, &whole->head);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(whole, output));
    roster_close(&roster);
    return cli_finish(whole, &head, output);
}
