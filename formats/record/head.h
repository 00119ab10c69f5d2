/* All that travels with records: what is known before them, and what only after. */
#ifndef ADIT_RECORD_HEAD_H
#define ADIT_RECORD_HEAD_H

#include "formats/record/shard.h"
#include "formats/record/table.h"

struct sort_key {
    char *column;
    bool descending;
};

/* A tool that the records went through, with the options that affect its results. */
struct stage {
    char *tool;
    char *version;
    string_array options;
};

/* What rides beside the records, and is passed on by tools that have no use for it. */
struct side_data {
    table_array tables;
    byte_array chunks; /* of kinds unknown to this version, as they were read */
};

struct head {
    char *kind;
    struct schema schema;
    struct sort_key rank; /* best first; no column if they have no ranking */
    ARRAY(struct sort_key) order;
    struct shard shard;
    ARRAY(struct stage) provenance;
    struct side_data side_data;
};

struct tail {
    bool joined; /* from several segments, so the head's order holds only within each */
    bool cut;    /* records were dropped to make a top list */
    struct side_data side_data;
};

/* For records of a new kind, made from those of `from` if it is not NULL. It has no columns. */
void head_init(struct head *head, const char *kind, const struct head *from);

/* For the same records. */
void head_copy(struct head *head, const struct head *from);

/* As schema_put. An order that rested on the column which it replaces is forgotten. */
size_t head_put_column(struct head *head, const char *name, enum type type, enum role role);

void head_set_rank(struct head *head, const char *column, bool descending);
void head_add_order(struct head *head, const char *column, bool descending);

/* Forgets the order from the key on `column` onwards, or all of it for NULL. */
void head_forget_order(struct head *head, const char *column);

/* Forgets the ranking and the order as far as they rest on columns that are gone. */
void head_forget_absent(struct head *head);

/* Forgets the side tables that the `former` columns referred to, and the head's own do not. */
void head_forget_labels(struct head *head, const struct schema *former);

void head_add_provenance(struct head *head, const struct head *from);

/* The stage takes over `options`. */
void head_add_stage(struct head *head, const char *tool, const char *version, string_array options);

/* The latest stage of that tool in the provenance, or NULL. */
const struct stage *head_find_stage(const struct head *head, const char *tool);

/* What follows `name` in the stage's first option that starts with it, or NULL. */
const char *stage_option(const struct stage *stage, const char *name);

void head_free(struct head *head);
void side_data_add(struct side_data *side_data, const struct side_data *from);

/* The first table of that name, or NULL. */
struct table *side_data_find(const struct side_data *side_data, const char *name);

void side_data_drop(struct side_data *side_data, const char *name);

/* Takes over a table that refers to no other, in place of any of its name. */
void side_data_put(struct side_data *side_data, struct table *table);
void side_data_free(struct side_data *side_data);

#endif
