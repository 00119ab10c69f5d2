#include "lib/cli/cli.h"

static const struct option options[] = {{0}};

static const struct tool tool = {
    .name = "adit-import",
    .operands = "[FILE]...",
    .purpose = "Read text tables into a record stream.",
    .options = options,
    .separator_letter = 's',
};

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    const string_array *files = cli_files();
    struct reader *input = input_open(files->at, files->count, &cli.reading);
    check(input);
    if (cli.reading_option && reader_is_stream(input))
        warn("a record stream passes unchanged; to apply --%s, pipe it through adit-print first",
             cli.reading_option);
    head_copy(&head, &input->head);
    for (size_t c = 0; c < head.schema.count; c++)
        if (head.schema.at[c]->first_non_number)
            warn("a column of numbers became text: %s", head.schema.at[c]->first_non_number);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(input, output));
    return cli_finish(input, &head, output);
}
