#include <unistd.h>

#include "lib/cli/cli.h"
#include "lib/features/excerpts.h"
#include "lib/filter/expression.h"
#include "lib/kinds/biclusters/enrichment.h"

static const char *columns;
static struct expression expression;

static const struct option options[] = {
    {"columns", 'c', "A,B", "keep only these columns, in this order", .string = &columns},
    {0},
};

static const struct tool tool = {
    .name = "adit-filter",
    .operands = "EXPR [FILE]...",
    .purpose = "Keep the records for which an expression is true.",
    .options = options,
};

int main(int argc, char **argv)
{
    struct projection projection = {0};
    struct enrichment_filter terms = {0};
    struct excerpt_filter excerpts = {0};
    struct flow flow = {0};
    struct head head;

    cli_start(&tool, argc, argv);
    const char *source = cli_take_operand("an expression, such as 'n_rows >= 10'");
    struct reader *input = cli_open_input(WANT_TABLE);
    head_copy(&head, &input->head);
    check(expression_compile(&expression, source, &head.schema));
    flow_read(&flow, input);
    enrichment_filter_watch(&terms, &input->head, &flow);
    excerpt_filter_watch(&excerpts, &head, &flow);
    if (columns) {
        check(projection_init(&projection, &head, columns));
        flow_add_parallel(&flow, "columns", projection_apply, &projection);
        if (!terms.schema && excerpts.terms == NO_COLUMN) /* which read columns of their own */
            projection_use_columns(&projection, input);
    }
    expression_filter_reader(&expression, input);

    struct writer *output = cli_open_output(&head);
    check(flow_run(&flow, output));
    if (input->records && !output->records && !output->pending.count &&
        isatty(output->sink.descriptor))
        note("the expression is true of none of the %zu record%s; case counts in text, and a "
             "missing value matches no comparison",
             input->records, PLURAL(input->records));
    enrichment_filter_apply(&terms, &input->tail);
    excerpt_filter_apply(&excerpts, &input->tail);
    projection_free(&projection);
    expression_free(&expression);
    return cli_finish(input, &head, output);
}
