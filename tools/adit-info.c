#include "formats/write/summary.h"
#include "lib/cli/cli.h"

static bool only_count;

static const struct option options[] = {
    {"count", 'c', NULL, "print only the number of records", .flag = &only_count},
    {0},
};

static const struct tool tool = {
    .name = "adit-info",
    .operands = "[FILE]...",
    .purpose = "Verify a stream to its end, and describe it.",
    .options = options,
};

static bool check_seeds(void *unused, struct batch *batch, size_t slot)
{
    (void)unused;
    (void)slot;
    return batch_expand(batch);
}

int main(int argc, char **argv)
{
    struct flow flow = {0};
    byte_array text = {0};

    cli_start(&tool, argc, argv);
    struct reader *input = cli_open_input(NULL);
    flow_read(&flow, input);
    if (!only_count)
        flow_add_parallel(&flow, "expand", check_seeds, NULL);
    check(flow_run(&flow, NULL));
    if (only_count)
        bytes_printf(&text, "%zu\n", input->records);
    else
        summary_put(&text, input);

    struct sink sink = cli_sink();
    check(sink_write(&sink, &text));
    array_free(&text);
    return cli_finish(input, NULL, NULL);
}
