/* Pairs of codes: where they come from, and how they become a list for each first code. */
#ifndef ADIT_ITEMIZE_PAIRS_H
#define ADIT_ITEMIZE_PAIRS_H

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/itemize/coder.h"

struct pair {
    uint32_t key;
    uint32_t member;
};

typedef ARRAY(struct pair) pair_array;

/* Makes `lists` a set column with each key's members as they came, and frees the pairs. Under
 * `mirrored`, each pair counts the other way round too. */
void pairs_group(pair_array *pairs, size_t keys, bool mirrored, struct column *lists);

/* Sorts each list, and drops its repeats. */
void lists_make_distinct(struct column *lists);

/* A file of which the first two columns count. They keep their text, and a header is a row. */
struct pair_file {
    const char *path;
    struct reader *reader;
    struct coder first, second;
};

/* `wanted` says what the columns are, both are coded in `codebook`, and `format` may be NULL. Close
 * it in any case. */
bool pair_file_open(struct pair_file *file, const char *path, const char *wanted,
                    const struct input_format *format, struct codebook *codebook);
void pair_file_close(struct pair_file *file);

/* Gives `gather` all of a reader's batches, in order. */
bool gather_batches(struct reader *reader, flow_function *gather, void *context);

#endif
