/*
 * The side table `excerpts`, in which the opening words of documents travel beside their vectors.
 * Records may be dropped, sorted or joined on the way, so an excerpt is found by a key.
 * None may outlive its document: a tool that drops records or their terms drops excerpts too, and
 * the copies of them that the table `clusters` has as `examples`.
 */
#ifndef ADIT_FEATURES_EXCERPTS_H
#define ADIT_FEATURES_EXCERPTS_H

#include "formats/record/flow.h"

#define EXCERPTS "excerpts"

enum { EXCERPT_KEY, EXCERPT_TEXT };

enum { EXCERPT_CHARACTERS = 100 };

/* Continues an excerpt with more text, on one line, up to so many characters in all. */
void excerpt_append(byte_array *excerpt, struct text text);

size_t excerpt_characters(struct text excerpt);

/* Joined files repeat their names, so the lowest and highest of a document's terms count too. */
int64_t excerpt_key(struct text name, uint32_t lowest, uint32_t highest);

/* The same, from a record's vector of terms. */
int64_t excerpt_key_of(struct text name, const struct column *terms, size_t row);

struct table *excerpts_create(void);
void excerpts_add(struct table *excerpts, int64_t key, struct text text);

/* Adds the tables of excerpts among these, of which each joined stream has its own. */
void excerpts_gather(table_array *excerpts, const struct side_data *side_data);

/* Gives the excerpt for each key, which is empty if there is none. */
void excerpts_find(const table_array *excerpts, const int64_t *keys, size_t count,
                   struct text *texts);

/* Drops them from `side_data`, and leaves the clusters' examples missing. */
void excerpts_drop(struct side_data *side_data);

/* The same, unless records of this schema have names and terms. */
void excerpts_check(struct side_data *side_data, const struct schema *schema);

/* For a filter: the excerpts of the records that it keeps follow them, in the tail. */
struct excerpt_filter {
    table_array excerpts;
    size_t name, terms; /* columns */
    integer_array keys;
};

/* Takes them out of the output's head, and adds a step that notes the records that reach it. */
void excerpt_filter_watch(struct excerpt_filter *filter, struct head *head, struct flow *flow);

/* Once the flow has run. It frees the filter. */
void excerpt_filter_apply(struct excerpt_filter *filter, struct tail *tail);

#endif
