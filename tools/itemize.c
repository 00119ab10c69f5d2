#include "lib/itemize/itemize.h"
#include "formats/read/scanner.h"
#include "lib/cli/cli.h"

static struct itemize_options settings = {.reading = &cli.reading};

static const char *const unnamed_names[] = {"auto", "above", "skip", NULL};

static const struct option options[] = {
    {"baskets", 0, NULL, "each line is a basket, even if the file looks like a table",
     .flag = &cli.reading.by_lines},
    {"ids", 0, NULL, "the first cell of each line names its basket", .flag = &cli.reading.has_ids},
    {"basket", 'b', "COL", "read a long table, where COL tells the baskets apart; may be repeated",
     .list = &settings.baskets},
    {"item", 'i', "COL", "and COL holds one item a line", .string = &settings.item},
    {"split", 0, "CHAR",
     "or a list of them, parted by CHAR; without --basket, each row is a basket",
     .parse = separator_parse, .value = &settings.split},
    {"no-split", 0, NULL, "each cell of a table is one item, even if it looks like a list",
     .flag = &settings.no_split},
    {"unnamed", 0, "WHAT", "the basket of a line that names none", "auto",
     .choice = &settings.unnamed, .choices = unnamed_names},
    {"wide", 'w', NULL, "read a table with a basket in each row, of items COL=VALUE",
     .flag = &settings.wide},
    {"bins", 0, "N", "cut its numeric columns into N bins of equal frequency", "4",
     .count = &settings.bins, .least = 2, .most = MAX_COLUMNS},
    {"name", 0, "COL", "name its baskets by this column", .string = &settings.name},
    {"ignore", 0, "COL", "leave out this column; may be repeated", .list = &settings.ignored},
    {"values", 0, NULL, "its items are COL=VALUE, even if the cells look like quantities or ticks",
     .flag = &settings.values},
    {"presence", 0, NULL, "its items are the columns' names, where a cell is not empty, 0 or no",
     .flag = &settings.presence},
    {"like", 0, "FILE", "read it as these earlier baskets or rules were read, with their bins",
     .string = &settings.like},
    {"names", 0, "COL|FILE",
     "label item codes from a column of the long table, or from a file of codes and names",
     .string = &settings.names},
    {"hierarchy", 0, "FILE",
     "replace each item by its group, from a table that starts with the items",
     .string = &settings.hierarchy},
    {"level", 0, "COL", "the column of that table that has the groups", .string = &settings.level},
    {"edges", 'e', "FILE",
     "the baskets are nodes, joined by the edges in FILE; the items become self:A and nbr>=K:A",
     .string = &settings.edges},
    {"directed", 0, NULL, "a node's neighbours are only those that its edges lead to",
     .flag = &settings.directed},
    {"neighbours", 0, "LIST", "the values of K", "1,3", .parse = thresholds_parse,
     .value = &settings.neighbours},
    {0},
};

static const struct tool tool = {
    .name = "itemize",
    .operands = "[FILE]...",
    .purpose = "Make baskets of items from lists, tables and graphs.",
    .options = options,
    .separator_letter = 's',
};

static void settle_options(void)
{
    settings.bins_given = cli_given("bins");
    settings.wide |= settings.bins_given || settings.name || settings.ignored.count ||
                     settings.values || settings.presence || settings.like;
    if (settings.values + settings.presence + !!settings.like > 1)
        die_usage("choose one of --values, --presence and --like");
    if (settings.level && !settings.hierarchy)
        die_usage("--level needs --hierarchy");
    if (settings.split && !settings.item)
        die_usage("--split needs --item, the column that holds the lists");
    if (!settings.split && !settings.baskets.count != !settings.item)
        die_usage(
            "--basket and --item go together: name both columns of the long table, or use --split if a cell holds a whole basket");
    if (settings.split && settings.no_split)
        die_usage("--split and --no-split exclude each other");
    if (settings.unnamed && !settings.baskets.count)
        die_usage("--unnamed needs --basket");
    if ((cli.reading.by_lines || cli.reading.has_ids) + !!settings.item + settings.wide > 1)
        die_usage(
            "choose one of --baskets or --ids, --item, and --wide, which the options for wide tables imply");
    if (!settings.edges && (settings.directed || cli_given("neighbours")))
        die_usage("--directed and --neighbours need --edges");
    for (size_t i = 0; i < settings.baskets.count; i++)
        cli_keep_text(settings.baskets.at[i]);
    cli_keep_text(settings.item);
    cli_keep_names(settings.name);
    cli.reading.cells.only_texts = settings.item && !settings.names;
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    settle_options();
    struct reader *input =
        cli_open_input(settings.item || settings.wide ? WANT_TABLE : WANT_BASKETS);
    struct reader *baskets = itemize(input, &settings);
    check(baskets);

    head_copy(&head, &baskets->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(baskets, output));
    if (baskets != input)
        reader_close(baskets);
    return cli_finish(input, &head, output);
}
