/* Cuts one line of JSON into its members. Values point into the line, and are checked in full. */
#ifndef ADIT_TEXT_JSON_H
#define ADIT_TEXT_JSON_H

#include "lib/base/text.h"

enum json_kind {
    JSON_NULL, /* or NaN, as Python writes it */
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_WORDS,  /* an array of strings, perhaps empty */
    JSON_LIST,   /* an array of numbers, perhaps with strings */
    JSON_NESTED, /* any other array, or an object */
};

struct json_value {
    struct text text; /* as written, but for a string's quotes */
    enum json_kind kind;
    bool escaped;
};

struct json_member {
    struct json_value key, value;
};

typedef ARRAY(struct json_member) json_members;

/* The line holds an object, or an array of items, which is taken for the member "items". */
bool json_split(struct text line, json_members *members);

/* Takes the next item from what is left of JSON_WORDS or JSON_LIST. False at the end. */
bool json_take_item(struct text *rest, struct json_value *item);

/* Undoes the escapes. Half a surrogate pair becomes U+FFFD, and adds to `*halves`. */
struct text json_own_text(struct json_value value, byte_array *room, size_t *halves);

/* JSON has no comments, but files of it have. */
static inline bool json_is_comment(struct text line)
{
    return text_starts_with(line, "#") || text_starts_with(line, "//") ||
           text_starts_with(line, "```");
}

/* Whether text starts as JSON does, on one line or not, and as no table would. */
bool json_recognise(struct text text);

/* Whether its first line is a whole object. */
bool json_starts_with_record(struct text start);

#endif
