#include "formats/stream/shard_set.h"
#include "lib/cli/cli.h"
#include "lib/cluster/front.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/rules/rules.h"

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
    .no_text = true,
};

static struct reader *join_and_pick(const struct shard_set *set)
{
    return clusters_join(set, cli_given("pick") ? &pick : NULL);
}

static const struct {
    const char *miner;
    const char *kind;
    join_function *join;
} joins[] = {
    {"bibit-gen", "biclusters", biclusters_join},
    {"bibit-gen", "histogram", histogram_join},
    {"arm-bso", "rules", rules_join},
    {"moga-cluster", "clusters", join_and_pick},
};

static join_function *find_join(const char *miner, const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(joins); i++)
        if (strcmp(miner, joins[i].miner) == 0 && strcmp(kind, joins[i].kind) == 0)
            return joins[i].join;
    error_set(ERROR_DATA,
              "%s was sharded, but each shard was then made into records of the kind '%s'; "
              "merge before that",
              miner, kind);
    return NULL;
}

int main(int argc, char **argv)
{
    struct shard_set set;
    struct head head;

    cli_start(&tool, argc, argv);
    const string_array *files = cli_files();
    check(shard_set_open(&set, files->at, files->count, partial));
    join_function *join = find_join(set.miner->tool, shard_set_reader(&set, 0)->head.kind);
    if (cli_given("pick") && join != join_and_pick)
        die_usage("--pick is for the shards of moga-cluster");
    check(join);
    struct reader *whole = join(&set);
    check(whole);
    head_copy(&head, &whole->head);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(whole, output));
    shard_set_close(&set);
    return cli_finish(whole, &head, output);
}
