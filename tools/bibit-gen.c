#include "lib/bicluster/bibit.h"
#include "lib/cli/gpus.h"
#include "lib/kinds/biclusters/biclusters.h"

static struct bibit_options settings = {.device = &cli.device, .shard = &cli.shard};
static bool only_histogram;

static const struct option options[] = {
    {"min-rows", 'r', "N", "the fewest rows that a bicluster may have", "2",
     .count = &settings.min_rows, .least = 1},
    {"min-cols", 'c', "N", "the fewest columns that a bicluster may have", "2",
     .count = &settings.min_cols, .least = 1},
    {"histogram", 0, NULL, "only count the biclusters of each shape", .flag = &only_histogram},
    {"memory", 0, "SIZE", "stay within SIZE, such as 512M, in several passes if need be",
     .bytes = &settings.memory, .least = 64 * KIB, .incidental = true},
    {0},
};

static const struct tool tool = {
    .name = "bibit-gen",
    .operands = "[FILE]...",
    .purpose = "Find the biclusters of a binary matrix with BiBit.",
    .options = options,
    .kernels = true,
    .shards = true,
};

/* Replaces `head` with the histogram's. */
static struct writer *write_histogram(struct flow *flow, struct head *head, const struct head *from)
{
    struct histogram histogram = {0};

    flow_add_ordered(flow, "count", histogram_add, &histogram);
    check(flow_run(flow, NULL));
    struct table *table = histogram_finish(&histogram);
    struct shard shard = head->shard;
    head_free(head);
    head_init(head, "histogram", from);
    head->shard = shard;
    schema_share_all(&head->schema, &table->schema);
    head_add_order(head, "n_rows", false);
    head_add_order(head, "n_cols", false);
    struct writer *output = cli_open_output(head);
    check(flow_copy_table(table, output));
    table_release(table);
    return output;
}

/* A shard may be empty though the whole is not. */
static void explain_empty(const struct writer *output)
{
    if (output->records || output->pending.count || cli.shard.count > 1)
        return;
    if (settings.min_rows > 2 || settings.min_cols > 2)
        warn("no bicluster has %zu row%s and %zu column%s; --histogram with lower --min-rows and "
             "--min-cols shows which sizes there are",
             settings.min_rows, PLURAL(settings.min_rows), settings.min_cols,
             PLURAL(settings.min_cols));
    else
        warn("no two rows share %zu high column%s; a lower --threshold of binarize marks more",
             settings.min_cols, PLURAL(settings.min_cols));
}

int main(int argc, char **argv)
{
    struct flow flow = {0};
    struct writer *output;
    struct head head;

    cli_start(&tool, argc, argv);
    cli_start_gpus();
    struct reader *input = cli_open_input(WANT_TABLE);
    struct table *matrix = bit_table_read(input);
    check(matrix);
    bibit_head_init(&head, &input->head, matrix);
    shard_begin(&head, cli.shard, table_hash(matrix));
    struct bibit *bibit = bibit_start(&flow, &head, &settings);
    check(bibit);
    if (only_histogram) {
        output = write_histogram(&flow, &head, &input->head);
    } else {
        output = cli_open_output(&head);
        check(flow_run(&flow, output));
    }
    explain_empty(output);
    bibit_free(bibit);
    table_release(matrix);
    input->tail.joined = input->tail.cut = false;
    return cli_leave_gpus(cli_finish(input, &head, output));
}
