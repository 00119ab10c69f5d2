#include "lib/cli/converter.h"

#include <signal.h>
#include <sys/prctl.h>

#include "formats/stream/stream.h"

static struct converter_job job;

static const struct option options[] = {
    {"write", 0, NULL, "write the format, from a record stream", .flag = &job.writes},
    {"index", 0, NULL, "write the members of sets as numbers", .flag = &job.by_index},
    {"baskets", 0, NULL, "read lists of numbers as sets", .flag = &job.baskets},
    {"keep-text", 0, "COL", "keep the spelling of COL's values", .list = &cli.reading.cells.texts},
    {"keep-names", 0, "COL", "the same, and NA is a value", .list = &cli.reading.cells.names},
    {0},
};

static struct tool tool = {
    .operands = "NAME PATH [NAME PATH]...",
    .purpose = "Convert files for the adit tools, which start this program themselves.",
    .options = options,
};

const struct converter_job *converter_start(const char *program, int argc, char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    tool.name = program;
    cli_start(&tool, argc, argv);
    if (!cli.operands.count || cli.operands.count % 2)
        die_usage("the tools start this program themselves; give the file to adit-import");
    for (size_t i = 0; i < cli.operands.count; i += 2)
        array_push(&job.files, (struct converter_file){cli.operands.at[i], cli.operands.at[i + 1]});
    return &job;
}

struct writer *converter_open_output(const struct head *head)
{
    struct writer *writer = stream_writer_open_plain(cli_sink(), head);

    check(writer);
    return writer;
}
