#include "lib/base/number.h"
#include "lib/cli/cli.h"

static struct text_options text;
static bool header, no_header;

static bool parse_decimal(const char *name, void *value)
{
    bool point = strcmp(name, ".") == 0 || strcmp(name, "point") == 0;

    *(char *)value = point ? '.' : ',';
    return point || strcmp(name, ",") == 0 || strcmp(name, "comma") == 0 ||
           fail("expected '.', ',', point or comma");
}

static bool parse_lines(const char *list, void *value)
{
    for (struct text rest = text_of(list); rest.at;) {
        struct text last = text_split(&rest, ',');
        struct line_range range = {.first = number_parse_count(text_split(&last, '-'))};
        range.last = !last.at ? range.first : last.length ? number_parse_count(last) : SIZE_MAX;
        if (!range.first || range.last < range.first)
            return fail("expected lines from 1, such as 2 or 2-3,40-");
        array_push((line_range_array *)value, range);
    }
    return true;
}

static const struct option options[] = {
    {"from", 0, "FORMAT", "the format of the input", "auto", .choice = &text.format,
     .choices = table_format_names},
    {"separator", 's', "CHAR",
     "what parts the cells: a character, tab, comma, semicolon, bar or blanks",
     .parse = separator_parse, .value = &text.separator},
    {"header", 0, NULL, "the first line of the table names the columns", .flag = &header},
    {"no-header", 0, NULL, "the first line of the table is data", .flag = &no_header},
    {"skip", 0, "LINES", "leave out these lines of a table, such as 2 or 2-3,40-",
     .parse = parse_lines, .value = &text.skipped},
    {"type", 0, "COL=TYPE", "make COL an int, float, string or nominal; may be repeated",
     .list = &text.types},
    {"na", 0, "TOKEN", "TOKEN also marks a missing value; may be repeated", .list = &text.missing},
    {"encoding", 0, "NAME", "the encoding of the input", "auto", .choice = &text.encoding,
     .choices = encoding_names},
    {"decimal", 0, "CHAR", "the decimal mark: . or ,", .parse = parse_decimal,
     .value = &text.decimal},
    {0},
};

static const struct tool tool = {
    .name = "adit-import",
    .operands = "[FILE]...",
    .purpose = "Read text tables into a record stream.",
    .options = options,
};

static bool describes_table(void)
{
    return text.separator || text.header || text.types.count || text.missing.count ||
           text.encoding || text.decimal;
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    if (header && no_header)
        die_usage("--header and --no-header exclude each other");
    text.header = header ? HEADER_PRESENT : no_header ? HEADER_ABSENT : HEADER_AUTO;
    if (text.format == FORMAT_C45 && describes_table())
        die_usage("--from c45 takes no options about the text; STEM.names describes it");
    if (text.format == FORMAT_JSONL && (text.separator || text.header || text.decimal))
        die_usage("--from jsonl takes no separator, header or decimal mark; JSON fixes them");
    if (text.format == FORMAT_XLSX && (text.separator || text.encoding))
        die_usage("--from xlsx takes no separator or encoding; a workbook has neither");
    text.heed_names = !text.format && !describes_table();
    struct reader *input = cli_open_input(&text);
    head_copy(&head, &input->head);
    for (size_t c = 0; c < head.schema.count; c++)
        if (head.schema.at[c]->first_non_number)
            warn("a column of numbers became text: %s", head.schema.at[c]->first_non_number);

    struct writer *output = cli_open_output(&head);
    check(flow_copy(input, output));
    return cli_finish(input, &head, output);
}
