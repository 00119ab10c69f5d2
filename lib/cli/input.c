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

void cli_check_unsharded(const struct reader *input)
{
    check(!cli.shard.count || !input->head.shard.count ||
          fail("the input is a shard already; join the shards with adit-merge before --shard"));
}

struct reader *cli_open_input(const struct text_options *options)
{
    static const struct text_options automatic;
    const string_array *files = cli_files();
    struct reader *reader = input_open(files->at, files->count, options ? options : &automatic);

    check(reader);
    cli_check_unsharded(reader);
    return reader;
}

struct reader *cli_open_stream(const char *advice)
{
    return cli_open_input(&(struct text_options){.refusal = advice});
}
