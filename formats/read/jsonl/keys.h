/* The first pass over JSON Lines: its keys, and from their values the columns' types. */
#ifndef ADIT_READ_JSONL_KEYS_H
#define ADIT_READ_JSONL_KEYS_H

#include "formats/read/encoding.h"
#include "formats/read/jsonl/json.h"

struct json_column {
    size_t values[JSON_NESTED + 1]; /* that are not missing, by kind */
    size_t fractions;               /* numbers with a point or an exponent */
    size_t giants;                  /* whole numbers beyond 64 bits */
    size_t numerals;                /* strings that spell numbers, if those are wanted */
    size_t latest;                  /* the last record that has the key, from 1 */
    struct place stray;             /* the first value that is no number */
    struct place nested;            /* the first array or object */
    char *stray_text;
    struct dictionary *items; /* of its arrays, or NULL */
    index_array places;       /* a set's index for each item */
};

/* Start with a zeroed one and `options`. */
struct json_survey {
    const struct text_options *options;
    struct dictionary keys;
    ARRAY(struct json_column) columns;
    size_t records, members;
    struct dictionary names; /* the first column's strings, in the first records */
    size_t halves;           /* of surrogate pairs, mended so far */
    byte_array room;
};

/* Valid until the next call. */
static inline struct text json_survey_text(struct json_survey *survey, struct json_value value)
{
    return json_own_text(value, &survey->room, &survey->halves);
}

/* The key's column, or DICTIONARY_ABSENT. Most keys are where `guess` says. */
size_t json_survey_find(struct json_survey *survey, struct json_value key, size_t guess);
bool json_survey_is_missing(struct json_survey *survey, struct json_value value);

/* Errors do not name the place. */
bool json_survey_add(struct json_survey *survey, const json_members *members, struct place place);

/* Fills an empty schema. */
bool json_survey_conclude(struct json_survey *survey, const char *file, struct schema *schema);
void json_survey_free(struct json_survey *survey);

#endif
