#include "lib/cli/cli.h"
#include "lib/cluster/join.h"
#include "lib/kinds/biclusters/histogram.h"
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

static bool holds(const struct shard_set *set, const char *miner, const char *kind)
{
    return strcmp(set->miner->tool, miner) == 0 &&
           strcmp(shard_set_reader(set, 0)->head.kind, kind) == 0;
}

static struct reader *join(const struct shard_set *set)
{
    if (holds(set, "moga-cluster", "clusters")) {
        check(shard_set_is_untouched(set, "clusters"));
        return clusters_join(set, cli_given("pick") ? &pick : NULL);
    }
    if (cli_given("pick"))
        die_usage("--pick is for the shards of moga-cluster");
    bool rules = holds(set, "arm-bso", "rules");
    struct reader *all = interleave(set, rules ? SIZE_MAX : shard_set_top(set));
    check(all);
    if (rules)
        return rules_join(set, all);
    if (holds(set, "bibit-gen", "histogram")) {
        check(shard_set_is_untouched(set, "histograms"));
        return histogram_join(all);
    }
    check(
        holds(set, "bibit-gen", "biclusters") ||
        fail(
            "%s was sharded, but each shard was then made into records of the kind '%s'; merge before that",
            set->miner->tool, all->head.kind));
    return all;
}

int main(int argc, char **argv)
{
    struct shard_set set;
    struct head head;

    cli_start(&tool, argc, argv);
    const string_array *files = cli_files();
    check(shard_set_open(&set, files->at, files->count, partial));
    struct reader *whole = join(&set);
    check(whole);
    head_copy(&head, &whole->head);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(whole, output));
    shard_set_close(&set);
    return cli_finish(whole, &head, output);
}
