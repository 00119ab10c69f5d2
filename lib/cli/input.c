#include <unistd.h>

#include "lib/cli/cli.h"

const string_array *cli_files(void)
{
    static char *standard_input[] = {"-"};
    static const string_array only_standard_input = {standard_input, 1, 1};

    if (!cli.operands.count && isatty(STDIN_FILENO))
        die_usage("no input: name a file, or pipe one in; see --help");
    return cli.operands.count ? &cli.operands : &only_standard_input;
}

static struct reader *check_opened(struct reader *input)
{
    check(input);
    check(!cli.shard.count || !input->head.shard.count ||
          fail("the input is a shard already; join the shards with adit-merge before --shard"));
    if (cli.reading_option && reader_is_stream(input))
        die_usage(
            "--%s is for text, and the input is a stream; give it to the tool that reads the text",
            cli.reading_option);
    return input;
}

struct reader *cli_open_input(enum want want)
{
    const string_array *files = cli_files();

    cli.reading.want = want;
    return check_opened(input_open(files->at, files->count, &cli.reading));
}

struct reader *cli_open_stream(const char *advice)
{
    const string_array *files = cli_files();

    return check_opened(input_open_stream(files->at, files->count, advice));
}

void cli_keep_text(const char *column)
{
    if (column)
        array_push(&cli.reading.cells.texts, (char *)column);
}

void cli_keep_names(const char *column)
{
    if (column)
        array_push(&cli.reading.cells.names, (char *)column);
}
