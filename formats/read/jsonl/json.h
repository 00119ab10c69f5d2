/* Cuts one line of JSON into its members. Values point into the line, and are checked in full. */
#ifndef ADIT_READ_JSONL_JSON_H
#define ADIT_READ_JSONL_JSON_H

#include "lib/base/text.h"

enum json_kind {
    JSON_NULL, /* or NaN, as Python writes it */
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_WORDS,  /* an array of strings, perhaps empty */
    JSON_LIST,   /* an array of numbers, perhaps with strings */
    JSON_NESTED, /* any other array */
    JSON_OBJECT, /* its members follow it */
};

struct json_value {
    struct text text; /* as written, but for a string's quotes */
    enum json_kind kind;
    bool escaped;
    size_t numbers; /* an array's length, if it has only nulls and numbers that a float holds */
};

struct json_member {
    struct json_value key, value;
    uint32_t parent; /* the member whose object it is in, from 1; or 0 */
    uint32_t inner;  /* how many members are in its own, at any depth */
    bool repeated;   /* the line before had it in this place, within the same objects */
};

typedef ARRAY(struct json_member) json_members;

/*
 * The line holds an object, or an array of items, which is taken for the member "items".
 * `members` is empty, or has those of the line before, which lies earlier in the same text.
 */
bool json_split(struct text line, json_members *members);

/* Takes the next item from what is left of an array of scalars. False at the end. */
bool json_take_item(struct text *rest, struct json_value *item);

/* Undoes the escapes. Half a surrogate pair becomes U+FFFD, and adds to `*halves`. */
struct text json_own_text(struct json_value value, byte_array *room, size_t *halves);

/* JSON has no comments, but files of it have. */
static inline bool json_is_comment(struct text line)
{
    return text_starts_with(line, "#") || text_starts_with(line, "//") ||
           text_starts_with(line, "```");
}

enum json_shape {
    JSON_UNLIKE,
    JSON_ONE_LINE, /* it has one object or array, on one line */
    JSON_LINES,    /* the first line is such, and the next starts like that */
    JSON_SPREAD,   /* an object, or an array of them, runs over its line, as no table's cell does */
    JSON_UNDECIDED, /* it takes more of the text to tell */
};

/* `last` says that nothing follows the text. */
enum json_shape json_shape_of(struct text text, bool last);

#endif
