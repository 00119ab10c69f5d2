#include "lib/cli/cli.h"
#include "lib/features/excerpts.h"
#include "lib/rank/ranker.h"

static struct rank_options ranking;

static const struct option options[] = {
    {"top", 'n', "N", "keep N records, or 'all'", "10", .count = &ranking.count, .or_all = true},
    {"by", 'b', "COL", "rank by this column (default: the stream's own score)",
     .string = &ranking.by},
    {"smallest", 0, NULL, "the smallest values are best", .flag = &ranking.smallest},
    {"largest", 0, NULL, "the largest values are best", .flag = &ranking.largest},
    {"max-overlap", 0, "F",
     "skip a bicluster that shares more than F of the smaller's cells with a better one",
     .real = &ranking.max_overlap, .most = 1},
    {"per", 0, "COL", "keep N for each value of this column", .string = &ranking.per},
    {0},
};

static const struct tool tool = {
    .name = "topn",
    .operands = "[FILE]...",
    .purpose = "Keep the best records, best first.",
    .options = options,
};

int main(int argc, char **argv)
{
    struct flow flow = {0};
    struct head head;

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(WANT_TABLE);
    head_copy(&head, &input->head);
    excerpts_drop(&head.side_data);
    struct ranker *ranker = ranker_create(&head, &ranking);
    check(ranker);

    struct writer *output = cli_open_output(&head);
    flow_read(&flow, input);
    ranker_add_step(ranker, &flow);
    check(flow_run(&flow, NULL));
    check(ranker_finish(ranker, input, output));
    excerpts_drop(&input->tail.side_data);
    return cli_finish(input, &head, output);
}
