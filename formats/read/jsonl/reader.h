/* What the two passes over JSON Lines share. */
#ifndef ADIT_READ_JSONL_READER_H
#define ADIT_READ_JSONL_READER_H

#include "formats/infer/array_stats.h"
#include "formats/infer/schema_infer.h"
#include "formats/read/jsonl/block.h"

/* What the first pass finds beyond the stats of its cells. */
struct json_column {
    size_t outermost; /* the code of the key that it is, or lies within */
    struct array_stats arrays;
    struct place repeat; /* of the first array that has an item twice */
    struct place half;   /* of the first item with half a surrogate pair */
};

/* A block, as the first pass cut it. */
struct json_extent {
    size_t bytes;
    size_t lines; /* before it */
    size_t records;
};

struct json_file {
    struct reread reread;
    ARRAY(struct json_extent) extents;
};

struct json_reader {
    struct reader base;
    struct input input;
    ARRAY(struct json_file) files;

    struct dictionary keys; /* the columns' names */
    struct dictionary outermost_keys;
    struct dictionary objects; /* their names */
    ARRAY(struct json_column) columns;
    size_t member_count;
    bool whole_table;  /* there is one record so far, and it looks like a table by columns */
    struct place half; /* of the first key or string with half a surrogate pair */
    struct table_stats stats;
    struct inferred_type *inferred;
    bool nominals;

    /* Of the second pass. The scanner has a source while a file is being read. */
    struct scanner scanner;
    size_t next_file, next_extent;
    byte_array block;       /* if it is too much for one batch */
    struct json_lines rest; /* of that */
    size_t records_left;    /* in the rest */
};

/* The column of that name, or DICTIONARY_ABSENT. Most are where `guess` says. */
static inline size_t jsonl_find_column(const struct dictionary *keys, struct text name,
                                       size_t guess)
{
    if (guess < keys->count && text_equal(name, dictionary_text(keys, guess)))
        return guess;
    return dictionary_find(keys, name);
}

/* The first pass: over each file, and then to the reader's schema. */
bool jsonl_count_file(struct json_reader *reader, struct json_file *file);
bool jsonl_infer_columns(struct json_reader *reader, struct schema *schema);

/* The second. */
bool jsonl_fetch(struct reader *base, struct pending_batch *pending);
bool jsonl_decode(const struct reader *base, struct pending_batch *pending);

#endif
