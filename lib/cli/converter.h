/*
 * The frame of a converter, which a tool starts (formats/stream/converter.h). It calls `check`,
 * `die` and `warn` as a tool does, and the tool passes its messages on as they are: so each must
 * name its file. It writes one segment, or one for each file, and ends with cli_finish.
 */
#ifndef ADIT_CLI_CONVERTER_H
#define ADIT_CLI_CONVERTER_H

#include "lib/cli/cli.h"

/*
 * The path is a regular file, unpacked. For what came packed or through a pipe it is /dev/fd/N,
 * and the file has no other name: HDF5 opens that with its stdio driver, and not with the default.
 */
struct converter_file {
    const char *name; /* for messages */
    const char *path;
};

struct converter_job {
    ARRAY(struct converter_file) files; /* to read; or the one to write, from standard input */
    bool writes;
    bool by_index; /* members of sets are written as numbers, not labels */
    bool baskets;  /* the tool that reads wants those */
};

/* In place of cli_start. The user's reading options are then in cli.reading. */
const struct converter_job *converter_start(const char *program, int argc, char **argv);

/* In place of cli_open_output. The head has no provenance, like that of any other format. */
struct writer *converter_open_output(const struct head *head);

#endif
