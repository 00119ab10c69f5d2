#include "lib/base/name_list.h"
#include "lib/cli/cli.h"

static const struct option options[] = {{0}};

static const struct tool tool = {
    .name = "adit-import",
    .operands = "[FILE]...",
    .purpose = "Read text tables into a record stream.",
    .options = options,
    .separator_letter = 's',
};

/* One bad row may spoil every column, so only the first is explained. */
static void report_non_numbers(const struct schema *schema)
{
    struct name_list columns = {0};

    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        byte_array *names = field->first_non_number ? name_list_next(&columns) : NULL;
        if (names)
            bytes_put_string(names, field->name);
        if (!columns.advice)
            columns.advice = field->first_non_number;
    }
    name_list_warn(
        &columns, "kept", "column",
        "as text, which miners refuse as inputs unless --type COL=string says that it is");
}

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
    report_non_numbers(&head.schema);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(input, output));
    return cli_finish(input, &head, output);
}
