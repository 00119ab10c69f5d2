/* What the two passes over JSON Lines share. */
#ifndef ADIT_READ_JSONL_READER_H
#define ADIT_READ_JSONL_READER_H

#include "formats/infer/array_stats.h"
#include "formats/infer/schema_infer.h"
#include "formats/read/format.h"
#include "formats/read/jsonl/json.h"

/* What the first pass finds beyond the stats of its cells. */
struct json_column {
    size_t outermost; /* the code of the key that it is, or lies within */
    size_t latest;    /* the last record that has the key, from 1 */
    struct array_stats arrays;
};

struct json_file {
    struct reread reread;
    size_t records; /* yet to be converted */
};

struct json_reader {
    struct reader base;
    struct input input;
    ARRAY(struct json_file) files;
    size_t current;
    struct scanner scanner; /* has a source while a file is being read */
    json_members members;
    bool ascii; /* their line is */

    struct dictionary keys; /* the columns' names */
    struct dictionary outermost_keys;
    struct dictionary objects; /* their names */
    ARRAY(struct json_column) columns;
    size_t member_count;
    bool whole_table; /* there is one record so far, and it looks like a table by columns */
    struct table_stats stats;
    struct inferred_type *inferred;

    byte_array room, name;
    size_t halves; /* of surrogate pairs, mended so far */
    bool told_of_halves, told_of_repeats;
};

/* Splits the next line that is neither blank nor a comment, if there is one. */
bool jsonl_next_record(struct json_reader *reader);

/* Valid until the next call, and fit for plain_number_parse. */
static inline struct text jsonl_text(struct json_reader *reader, struct json_value value)
{
    if (!value.escaped)
        return value.text;
    json_own_text(value, &reader->room, &reader->halves);
    (void)array_reserve(&reader->room, PLAIN_NUMBER_SLACK);
    return (struct text){reader->room.at, reader->room.count};
}

/* The same in NFC, for a key or an item, which formats/infer never sees. */
static inline struct text jsonl_label(struct json_reader *reader, struct json_value value)
{
    return reader->ascii && !value.escaped
               ? value.text
               : text_normalize(jsonl_text(reader, value), &reader->room);
}

static inline struct cell jsonl_cell(struct text text, enum json_kind kind)
{
    return (struct cell){text, .type = kind == JSON_NUMBER ? CELL_NUMBER : CELL_STRING};
}

struct text jsonl_dotted_name(struct json_reader *reader, const struct json_member *member);

/* A member's key, after those of the objects that it is in: user.age. Valid as jsonl_text is. */
static inline struct text jsonl_name(struct json_reader *reader, const struct json_member *member)
{
    return member->parent ? jsonl_dotted_name(reader, member) : jsonl_label(reader, member->key);
}

static inline bool jsonl_is_missing(struct json_reader *reader, struct json_value value)
{
    const string_array *missing = &reader->input.options.cells.missing;

    return value.kind == JSON_NULL ||
           (missing->count && text_is_among(jsonl_text(reader, value), missing));
}

/* The column of that name, or DICTIONARY_ABSENT. Most are where `guess` says. */
static inline size_t jsonl_find_column(const struct json_reader *reader, struct text name,
                                       size_t guess)
{
    if (guess < reader->keys.count && text_equal(name, dictionary_text(&reader->keys, guess)))
        return guess;
    return dictionary_find(&reader->keys, name);
}

/* The first pass: over each file, and then to the reader's schema. */
bool jsonl_count_file(struct json_reader *reader, struct json_file *file);
bool jsonl_infer_columns(struct json_reader *reader, struct schema *schema);

/* The second. */
bool jsonl_fetch(struct reader *base, struct pending_batch *pending);

#endif
