#include <unistd.h>

#include "formats/record/selector.h"
#include "lib/cli/cli.h"

static struct print_options printing;
static unsigned format_number;
static const char *columns, *table_name;

static struct option options[] = {
    {"format", 'f', "FORMAT", "what to write", "tsv", .choice = &format_number},
    {"columns", 'c', "A,B", "only these columns, in this order", .string = &columns},
    {"table", 't', "NAME", "print this side table instead of the records", .string = &table_name},
    {"index", 'i', NULL, "give the members of sets as numbers, not names",
     .flag = &printing.by_index},
    {"no-header", 0, NULL, "leave out the line of column names", .flag = &printing.no_header},
    {"bom", 0, NULL, "start CSV with the byte order mark that Excel needs for UTF-8",
     .flag = &printing.byte_order_mark},
    {0},
};

static struct tool tool = {
    .name = "adit-print",
    .operands = "[FILE]...",
    .purpose = "Write records as text.",
    .options = options,
    .formats.choice = &format_number,
};

/* A table may follow the records, so all of them are read first. Closes `input`. */
static struct reader *open_table(struct reader *input)
{
    check(flow_copy(input, NULL));
    struct table *table = reader_find_table(input, table_name);
    check(table);
    struct reader *reader = reader_of_table(table);
    table_release(table);
    reader_close(input);
    return reader;
}

int main(int argc, char **argv)
{
    struct projection projection = {0};
    struct flow flow = {0};
    struct head head;

    options[0].choices = tool.formats.names = print_format_names();
    cli_start(&tool, argc, argv);
    const char *format = tool.formats.names[format_number];
    if (printing.byte_order_mark && strcmp(format, "csv") != 0)
        die_usage("--bom is for --format csv");
    struct reader *input = cli_open_input(WANT_TABLE);
    if (table_name)
        input = open_table(input);
    head_copy(&head, &input->head);
    flow_read(&flow, input);
    if (columns) {
        check(projection_init(&projection, &head, columns));
        projection_use_columns(&projection, input);
        flow_add_parallel(&flow, "columns", projection_apply, &projection);
    }

    struct sink sink = cli_sink();
    printing.terminal = isatty(sink.descriptor);
    struct writer *output = print_writer_open(sink, &head, format, printing);
    check(output);
    check(flow_run(&flow, output));
    projection_free(&projection);
    return cli_finish(input, &head, output);
}
