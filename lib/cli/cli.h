/* The frame of every tool. These functions do not fail: they print the error and exit. */
#ifndef ADIT_CLI_CLI_H
#define ADIT_CLI_CLI_H

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "kernels/device.h"
#include "lib/cli/options.h"
#include "lib/cli/output_name.h"
#include "lib/cli/report.h"
#include "lib/kinds/print.h"

#define ADIT_VERSION "0.2.0"

struct tool {
    const char *name;
    const char *operands; /* for the synopsis */
    const char *purpose;
    const struct option *options;
    const struct option *shared_options; /* that it has in common with a few other tools, or NULL */
    bool random;                         /* --seed affects its results */
    bool kernels;                        /* it takes --device and --gpus */
    bool shards;                         /* it takes --shard */
    bool no_text;                        /* it reads none, and so takes no reading options */
    char separator_letter;               /* of --separator, or 0 */

    /* For a tool that writes its own text, and no records. The name of -o may choose among them. */
    struct output_formats formats;
};

/* What the command line said, beyond the tool's own options. */
struct cli {
    string_array operands;
    const char *output;
    size_t seed;
    struct device_request device;
    struct shard shard;
    struct read_options reading;
    const char *reading_option; /* the name of one that was given, or NULL */
};

extern struct cli cli;

/* Parses the command line, and deals with --help and --version. */
void cli_start(const struct tool *tool, int argc, char **argv);
bool cli_given(const char *option);

/* Takes the first operand, which is no file and joins the provenance. `what` says what it is. */
const char *cli_take_operand(const char *what);

/* The operands as input files: standard input if there are none. */
const string_array *cli_files(void);

/*
 * For a column that the user names for a use in which 1.10 is not 1.1, or that may be NULL.
 * Among names, NA is a value too.
 */
void cli_keep_text(const char *column);
void cli_keep_names(const char *column);

/* Opens the input files as the reading options say. A stream is refused if any was given. */
struct reader *cli_open_input(enum want want);

/* For a tool that can do nothing with text: `advice` says what to do instead. */
struct reader *cli_open_stream(const char *advice);

/* Adds this tool to the head's provenance, and opens a stream, text or the terminal's view. */
struct writer *cli_open_output(struct head *head);

/* For tools that write their own text. */
struct sink cli_sink(void);

/* Ends the output, commits it and gives main's result. All that it is given is freed, and may be
 * NULL. The input's tail, as the tool has amended it, becomes the output's. */
int cli_finish(struct reader *input, struct head *head, struct writer *output);

/* Writes what a miner made of all of `input`, and ends as cli_finish does. Both are freed. */
int cli_write_result(struct reader *input, struct reader *result);

#endif
