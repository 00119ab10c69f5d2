#include "lib/cli/cli.h"
#include "lib/enrich/enrich.h"

static struct enrich_options settings = {.reading = &cli.reading};

static const struct option options[] = {
    {"sets", 0, "FILE", "test the rows against the gene sets of this GMT file; may be repeated",
     .list = &settings.sets},
    {"samples", 0, "FILE", "test the columns against the annotations in this table of samples",
     .string = &settings.samples},
    {"map", 0, "FILE", "this table gives the gene of each row", .string = &settings.map},
    {"min-size", 0, "N", "leave out gene sets with fewer than N of the matrix's genes", "5",
     .count = &settings.min_size, .least = 1},
    {"max-size", 0, "N", "leave out those with more than N, or keep 'all'", "500",
     .count = &settings.max_size, .least = 1, .or_all = true},
    {"fdr", 0, "Q", "list the terms up to this false discovery rate", "0.05", .real = &settings.fdr,
     .most = 1},
    {0},
};

static const struct tool tool = {
    .name = "adit-enrich",
    .operands = "[FILE]...",
    .purpose = "Find the gene sets and sample annotations that each bicluster is rich in.",
    .options = options,
};

int main(int argc, char **argv)
{
    struct flow flow = {0};
    struct head head;

    cli_start(&tool, argc, argv);
    if (settings.map && !settings.sets.count)
        die_usage("--map is for --sets");
    if (settings.min_size > settings.max_size)
        die_usage("--min-size is over --max-size");
    const string_array *files = cli_files();
    struct reader *input = input_open_stream(
        files->at, files->count, "pipe in the biclusters that bibit-grow or bibit-gen finds in it");
    check(input);
    head_copy(&head, &input->head);
    struct enricher *enricher = enricher_create(&head, &settings);
    check(enricher);

    struct writer *output = cli_open_output(&head);
    flow_read(&flow, input);
    enricher_add_steps(enricher, &flow);
    check(flow_run(&flow, output));
    enricher_finish(enricher, &input->tail);
    return cli_finish(input, &head, output);
}
