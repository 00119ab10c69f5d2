/* A file holds what its name says, or the name is refused. */
#ifndef ADIT_CLI_OUTPUT_NAME_H
#define ADIT_CLI_OUTPUT_NAME_H

#include <stdbool.h>

/* The formats that a tool can write. */
struct output_formats {
    const char *const *names; /* ending in NULL */
    unsigned *choice;         /* the one that it will write, as an index */
};

/*
 * Chooses the format that the ending of `path` stands for, if it stands for any. Fails if the tool
 * cannot write that one, or if the user has `chosen` another.
 */
bool output_name_choose(const char *path, struct output_formats formats, bool chosen);

#endif
