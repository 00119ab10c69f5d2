/* A run of whole lines of JSON, which any thread may split into records. */
#ifndef ADIT_READ_JSONL_BLOCK_H
#define ADIT_READ_JSONL_BLOCK_H

#include "formats/infer/plain_number.h"
#include "formats/read/format.h"
#include "formats/read/jsonl/json.h"

/* Replaces `out` with the scanner's next lines, or with nothing at its end. */
bool json_block_cut(byte_array *out, struct scanner *scanner);

struct json_lines {
    const char *at, *end;
    const char *feed, *carriage; /* the next of each, or `end`; unless `at` is past it */
    size_t number;               /* of the line that was taken last */
};

/* `before` is how many lines came before the text in its file. */
struct json_lines json_lines_of(struct text text, size_t before);

/* The next line that is neither blank nor a comment, trimmed. It is empty at the end. */
struct text json_lines_take(struct json_lines *lines);

struct json_block {
    const struct read_options *options;
    const char *file;
    struct json_lines lines;
    bool ended;
    bool all_ascii;
    bool composed; /* the record surely is, as it is written */
    json_members members;
    size_array columns; /* that the pass gave them. They last while the keys are repeated */
    byte_array room, name;
    size_t halves; /* of surrogate pairs, mended so far */
};

/* The text gains room for plain_number_parse to read past its end. */
void json_block_start(struct json_block *block, byte_array *text, struct place before,
                      const struct read_options *options);

/* Splits the next record into `members`, or sets `ended`. Errors name the place. */
bool json_block_next(struct json_block *block);
void json_block_end(struct json_block *block);

static inline struct place json_block_place(const struct json_block *block)
{
    return (struct place){block->file, block->lines.number};
}

#define fail_in_block(block) fail_at("%s:%zu", (block)->file, (block)->lines.number)

/* Valid until the next call, and fit for plain_number_parse. */
ALWAYS_INLINE struct text json_block_text(struct json_block *block, const struct json_value *value)
{
    if (!value->escaped)
        return value->text;
    json_own_text(*value, &block->room, &block->halves);
    (void)array_reserve(&block->room, PLAIN_NUMBER_SLACK);
    return (struct text){block->room.at, block->room.count};
}

/* The same in NFC, for a key or an item, which formats/infer never sees. */
static inline struct text json_block_label(struct json_block *block, const struct json_value *value)
{
    return block->composed && !value->escaped
               ? value->text
               : text_normalize(json_block_text(block, value), &block->room);
}

/* A member's key, after those of the objects that it is in: user.age. Valid as those are. */
struct text json_block_name(struct json_block *block, const struct json_member *member);

static inline struct cell json_block_cell(struct json_block *block, const struct json_value *value)
{
    return (struct cell){json_block_text(block, value),
                         .type = value->kind == JSON_NUMBER ? CELL_NUMBER : CELL_STRING};
}

ALWAYS_INLINE bool json_block_is_missing(struct json_block *block, const struct json_value *value)
{
    const string_array *missing = &block->options->cells.missing;

    return value->kind == JSON_NULL ||
           (missing->count && text_is_among(json_block_text(block, value), missing));
}

#endif
