#include "lib/bicluster/scorer.h"
#include "lib/cli/gpus.h"
#include "lib/features/matrix.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/biclusters/enrichment.h"
#include "lib/rank/ranker.h"

static struct scorer_options scoring = {.device = &cli.device};
static struct rank_options ranking = {.max_overlap = NAN};
static const char *matrix_path;

static const struct option options[] = {
    {"delta", 'd', "D", "keep only biclusters that score D or less", .real = &scoring.delta},
    {"top", 'n', "N", "keep only the N best, best first", .count = &ranking.count, .or_all = true},
    {"normalize", 0, NULL, "standardize each row of the matrix first", .flag = &scoring.normalize},
    {"matrix", 'm', "FILE", "read biclusters as gMSR or BiBit writes them, over the matrix in FILE",
     .string = &matrix_path, .incidental = true},
    {0},
};

static const struct tool tool = {
    .name = "msr-score",
    .operands = "[FILE]...",
    .purpose = "Score biclusters by their mean squared residue.",
    .options = options,
    .kernels = true,
};

static struct reader *open_foreign_biclusters(void)
{
    const string_array *files = cli_files();
    struct reader *cells = input_open((char *const *)&matrix_path, 1, &cli.reading);

    check(cells);
    struct table *matrix = matrix_read(cells, &(struct matrix_options){0});
    check(matrix);
    struct reader *input =
        bicluster_text_open(files->at, files->count, matrix, matrix_columns(matrix));
    check(input);
    head_add_provenance(&input->head, &cells->head);
    reader_close(cells);
    table_release(matrix);
    return input;
}

/* A shard may be empty though the whole is not. */
static void explain_empty(const struct reader *input, const struct writer *output)
{
    if (output->records || output->pending.count || input->head.shard.count > 1)
        return;
    if (input->records && cli_given("delta"))
        warn("no bicluster scores %g or less; --top 10 in place of --delta shows the best scores",
             scoring.delta);
}

int main(int argc, char **argv)
{
    struct ranker *ranker = NULL;
    struct enrichment_filter terms = {0};
    struct flow flow = {0};
    struct head head;

    cli_start(&tool, argc, argv);
    cli_start_gpus();
    struct reader *input = matrix_path ? open_foreign_biclusters()
                                       : cli_open_stream("biclusters in a text file need --matrix");
    head_copy(&head, &input->head);
    struct scorer *scorer = scorer_create(&head, &scoring);
    check(scorer);
    if (cli_given("top"))
        check(ranker = ranker_create(&head, &ranking));

    struct writer *output = cli_open_output(&head);
    flow_read(&flow, input);
    scorer_add_steps(scorer, &flow, ranker ? ranker_cutoff(ranker) : NULL);
    if (ranker)
        ranker_add_step(ranker, &flow);
    else
        enrichment_filter_watch(&terms, &input->head, &flow);
    check(flow_run(&flow, ranker ? NULL : output));
    enrichment_filter_apply(&terms, &input->tail);
    check(!ranker || ranker_finish(ranker, input, output));
    explain_empty(input, output);
    scorer_free(scorer);
    return cli_leave_gpus(cli_finish(input, &head, output));
}
