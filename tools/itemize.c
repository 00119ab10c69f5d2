#include "lib/itemize/itemize.h"
#include "lib/cli/cli.h"

static struct text_options text;
static struct itemize_options settings = {.text = &text};
static bool header, no_header;

static const struct option options[] = {
    {"baskets", 0, NULL, "each line is a basket, even if the file looks like a table",
     .flag = &text.surely_baskets},
    {"basket", 'b', "COL", "read a long table, where COL tells the baskets apart",
     .string = &settings.basket},
    {"item", 'i', "COL", "and COL holds one item a line", .string = &settings.item},
    {"split", 0, "CHAR",
     "or a list of them, parted by CHAR; without --basket, each row is a basket",
     .parse = separator_parse, .value = &settings.split},
    {"wide", 'w', NULL, "read a table with a basket in each row, of items COL=VALUE",
     .flag = &settings.wide},
    {"bins", 0, "N", "cut its numeric columns into N bins of equal frequency", "4",
     .count = &settings.bins, .least = 2, .most = MAX_COLUMNS},
    {"name", 0, "COL", "name its baskets by this column", .string = &settings.name},
    {"ignore", 0, "COL", "leave out this column; may be repeated", .list = &settings.ignored},
    {"names", 0, "COL|FILE",
     "label item codes from a column of the long table, or from a file of codes and names",
     .string = &settings.names},
    {"edges", 'e', "FILE",
     "the baskets are nodes, joined by the edges in FILE; the items become self:A and nbr>=K:A",
     .string = &settings.edges},
    {"directed", 0, NULL, "a node's neighbours are only those that its edges lead to",
     .flag = &settings.directed},
    {"neighbours", 0, "LIST", "the values of K", "1,3", .parse = thresholds_parse,
     .value = &settings.neighbours},
    {"separator", 's', "CHAR",
     "what parts the items or cells: a character, tab, comma, semicolon, bar or blanks",
     .parse = separator_parse, .value = &text.separator},
    {"header", 0, NULL, "the first line is a header, and no basket", .flag = &header},
    {"no-header", 0, NULL, "the first line is data", .flag = &no_header},
    {"na", 0, "TOKEN", "TOKEN is no item; may be repeated", .list = &text.missing},
    {"encoding", 0, "NAME", "the encoding of the input", "auto", .choice = &text.encoding,
     .choices = encoding_names},
    {0},
};

static const struct tool tool = {
    .name = "itemize",
    .operands = "[FILE]...",
    .purpose = "Make baskets of items from lists, tables and graphs.",
    .options = options,
};

static void settle_options(void)
{
    settings.wide |= cli_given("bins") || settings.name || settings.ignored.count;
    if (settings.split && !settings.item)
        die_usage("--split needs --item, the column that holds the lists");
    if (!settings.split && !settings.basket != !settings.item)
        die_usage(
            "--basket and --item go together: name both columns of the long table, or use --split if a cell holds a whole basket");
    if (text.surely_baskets + !!settings.item + settings.wide > 1)
        die_usage(
            "choose one of --baskets, --item, and --wide, which --bins, --name and --ignore imply");
    if (!settings.edges && (settings.directed || cli_given("neighbours")))
        die_usage("--directed and --neighbours need --edges");
    if (header && no_header)
        die_usage("--header and --no-header exclude each other");
    text.header = header ? HEADER_PRESENT : no_header ? HEADER_ABSENT : HEADER_AUTO;
    itemize_prepare(&text, &settings);
}

static void refuse_text_options(void)
{
    static const char *const names[] = {"separator", "header", "no-header", "na", "encoding"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (cli_given(names[i]))
            die_usage("--%s is for text, and the input is a stream; give it to the adit-import or "
                      "itemize that reads the text",
                      names[i]);
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    settle_options();
    struct reader *input = cli_open_input(&text);
    if (!input_is_text(input))
        refuse_text_options();
    struct reader *baskets = itemize(input, &settings);
    check(baskets);

    head_copy(&head, &baskets->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(baskets, output));
    if (baskets != input)
        reader_close(baskets);
    strings_free(&text.types);
    return cli_finish(input, &head, output);
}
